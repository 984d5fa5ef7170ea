// Choosing bucket boundaries among a summary's keys, as gbt_cut_mode describes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/sketch/summary.h"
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

std::vector<int64_t> CutKeys(const Summary& summary, gbt_cut_mode mode, int64_t buckets);

}  // namespace gbt
