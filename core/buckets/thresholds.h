// Boundaries restated so that, for either rule and any input type, an id is one search.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "core/base/function_ref.h"
#include "core/base/scratch.h"
#include "core/buckets/feature_buckets.h"
#include "core/simd/search.h"
#include "gbtkit/bucketizer.h"

namespace gbt {

// Whether the input with this key has passed the boundary at `place`.
inline bool HasPassed(Place place, int64_t key, gbt_rule rule) {
  return rule == GBT_UPPER_EDGE ? place < key : place <= key;
}

// The id of a key in `domain` is first_id plus its position in the tree.
struct Thresholds {
  std::variant<simd::SearchTree<int32_t>, simd::SearchTree<int64_t>> tree;
  Domain domain;
  int32_t first_id;
};

// Every feature's thresholds, in one allocation.
class ThresholdSet {
 public:
  ThresholdSet(std::span<const FeatureBuckets> features, gbt_rule rule,
               FunctionRef<tensor_dtype(int64_t feature)> input_type);

  const Thresholds& operator[](int64_t feature) const { return features_[feature]; }

 private:
  Scratch memory_;
  std::vector<Thresholds> features_;
};

// A ThresholdSet for each input type, made at its first use. No thread waits for another.
class ThresholdsByType {
 public:
  ThresholdsByType() = default;
  ThresholdsByType(const ThresholdsByType&) = delete;
  ThresholdsByType& operator=(const ThresholdsByType&) = delete;
  ~ThresholdsByType();

  // The features and the rule are the same in every call.
  const ThresholdSet& For(tensor_dtype input, std::span<const FeatureBuckets> features,
                          gbt_rule rule);

 private:
  std::array<std::atomic<const ThresholdSet*>, TENSOR_FLOAT64 + 1> sets_{};
};

// Writes, in the type of `out`, the least value that passes each boundary. Stops at a boundary that
// none passes, and returns how many it wrote.
int64_t WriteLeastPassing(const Boundaries& boundaries, gbt_rule rule, const tensor_view& out);

}  // namespace gbt
