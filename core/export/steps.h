// A numeric feature's id as a step function of input of one type. The steps are found by asking the
// bucketizer for ids, so an export repeats none of its rules.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/buckets/bucketizer.h"

namespace gbt {

// The id changes between `last` and `first`, which are neighbours in their type.
struct Step {
  Number last;
  Number first;
  int32_t id;  // From `first` on.
};

struct Steps {
  int32_t first_id;
  std::vector<Step> steps;  // In order of value.
};

// For input of this type, in a unit that converts to the feature's. Times in another unit than the
// feature's own are int64.
Steps StepsOf(const Bucketizer& bucketizer, int64_t feature, Domain input, gbt_unit unit);

// The least key of `input` that passes each boundary, as far as any does.
std::vector<int64_t> LeastPassingKeys(const Boundaries& boundaries, gbt_rule rule, Domain input);

// The key before this one, if a value has it.
inline std::optional<int64_t> KeyBefore(int64_t key, Domain domain) {
  if (key == INT64_MIN || !IsValueKey(key - 1, domain)) return std::nullopt;
  return key - 1;
}

}  // namespace gbt
