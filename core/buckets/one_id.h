// The id of one number. It is inline, since the loops over a few rows spend all of their time here.
// Its structs are not const, as GCC would then keep them in memory.
#pragma once

#include <algorithm>
#include <ranges>
#include <variant>

#include "core/buckets/bucketizer.h"

namespace gbt {

// For a key in the domain of the thresholds.
inline int32_t IdAmong(const Thresholds& thresholds, int64_t key) {
  const auto position = [&]<class Key>(const simd::SearchTree<Key>& tree) {
    return simd::Position(tree, static_cast<Key>(key));
  };
  return thresholds.first_id + std::visit(position, thresholds.tree);
}

inline int32_t Bucketizer::IdOfKey(int64_t feature, const Comparison& comparison,
                                   int64_t key) const {
  const Thresholds& thresholds = thresholds_[feature];
  // A value that the boundaries' own domain holds can search their tree, unless they are rounded.
  Place own = comparison.domain() == thresholds.domain
                  ? Place{key, 0}
                  : PlaceIn(thresholds.domain, comparison.domain(), key);
  if (own.side == 0 && (comparison.domain() == thresholds.domain || !comparison.rounds_held())) {
    return IdAmong(thresholds, own.key);
  }
  const auto ids = std::views::iota(0, NumBuckets(feature) - 1);
  const auto passed = [&](int32_t i) {
    return HasPassed(comparison(buckets_[feature].boundaries.key(i)), key, rule_);
  };
  return static_cast<int32_t>(std::ranges::partition_point(ids, passed) - ids.begin());
}

inline int32_t Bucketizer::IdOf(int64_t feature, const void* values, tensor_dtype dtype,
                                int64_t index) const {
  Comparison comparison = buckets_[feature].boundaries.ComparisonWith(dtype);
  std::optional<int64_t> key = ReadKey(values, dtype, index, comparison.domain());
  return key ? IdOfKey(feature, comparison, *key) : MissingId(feature);
}

}  // namespace gbt
