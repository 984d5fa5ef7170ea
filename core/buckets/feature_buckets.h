// One feature's buckets: ranges of numbers, or categories.
#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/buckets/boundaries.h"
#include "core/schema/vocabulary.h"
#include "gbtkit/bucketizer.h"

namespace gbt {

// The boundaries that a value can pass. The last upper edge is not one of them, since values above
// it stay in the last bucket.
inline int64_t PassableBoundaries(const Boundaries& boundaries, gbt_rule rule) {
  return boundaries.size() - (rule == GBT_UPPER_EDGE && boundaries.size() > 0 ? 1 : 0);
}

// The least and the greatest key of some values.
struct KeyRange {
  int64_t min;
  int64_t max;
};

struct FeatureBuckets {
  int32_t Count(gbt_rule rule) const {
    return (vocabulary ? vocabulary->size()
                       : static_cast<int32_t>(PassableBoundaries(boundaries, rule))) +
           1;
  }

  void Save(Writer& writer) const;
  static FeatureBuckets Load(Reader& reader, gbt_rule rule, int64_t feature);

  Boundaries boundaries;                         // Empty where there is a vocabulary.
  std::shared_ptr<const Vocabulary> vocabulary;  // Null for numbers.
  std::vector<double> shares;                    // One per bucket, or none if they are not known.
  double missing_share = NAN;
  std::optional<KeyRange> fitted = {};  // In the boundaries' domain.
};

}  // namespace gbt
