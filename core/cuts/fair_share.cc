#include "core/cuts/fair_share.h"

#include <algorithm>
#include <limits>

#include "core/simd/sums.h"

namespace gbt {

FairShare DealIntoShares(double shares, double divisible,
                         std::initializer_list<std::span<const double>> points) {
  const auto split_at = [&](double share) {
    simd::WeightSplit all{divisible, 0, 0};
    for (const std::span<const double> weights : points) {
      const simd::WeightSplit part = simd::SplitWeights(weights, share);
      all = {all.light_sum + part.light_sum, std::max(all.light_max, part.light_max),
             all.heavy_count + part.heavy_count};
    }
    return all;
  };
  simd::WeightSplit split = split_at(std::numeric_limits<double>::infinity());
  FairShare fair{split.light_sum, split.light_sum / shares};
  // Newton's method from above: each round sets more points apart, which lowers the share.
  while (split.light_max > fair.share) {
    split = split_at(fair.share);
    const double open_shares = shares - static_cast<double>(split.heavy_count);
    if (open_shares <= 0) break;  // Rounding made equal points look heavy.
    fair.share = std::min(fair.share, split.light_sum / open_shares);
  }
  return fair;
}

}  // namespace gbt
