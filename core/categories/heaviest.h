// From the weights of categories to a feature's buckets.
#pragma once

#include <cstdint>
#include <span>

#include "core/buckets/feature_buckets.h"
#include "core/schema/rules.h"

namespace gbt {

struct WeighedCategories {
  const TextIndex& texts;
  std::span<const double> weights;  // One for each.
  double total;                     // With that of all other values.
  double floor = 0;                 // Only a heavier category may have a bucket.
};

// The vocabulary in `rules`, which may be null, or else the heaviest that `buckets` has room for.
FeatureBuckets HeaviestCategories(const WeighedCategories& categories, int64_t buckets,
                                  const Rules* rules);

}  // namespace gbt
