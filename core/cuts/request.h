#pragma once

#include <cstdint>
#include <span>

#include "gbtkit/quantile.h"

namespace gbt {

// What a flush asks for. It borrows `per_feature`.
struct CutRequest {
  gbt_cut_mode mode = GBT_CUT_BALANCED;
  int64_t buckets = 0;
  std::span<const int64_t> per_feature;  // If not empty, in place of `buckets`.

  int64_t BucketsOf(int64_t feature) const {
    return per_feature.empty() ? buckets : per_feature[feature];
  }

  // Refuses an unknown mode, and counts that it does not allow.
  void Check() const;
};

// Refuses a count outside `least` to GBT_MAX_BUCKETS. `feature` is whose it is, if anyone's.
void CheckBucketCount(int64_t buckets, int64_t least, const char* name, int64_t feature = -1);

}  // namespace gbt
