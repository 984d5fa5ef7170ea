#include "core/cuts/water_level.h"

#include <algorithm>
#include <limits>

#include "core/simd/sums.h"

namespace gbt {

Water FillShares(double shares, double spread,
                 std::initializer_list<std::span<const double>> points) {
  const auto split_at = [&](double level) {
    simd::WeightSplit all{spread, 0, 0};
    for (const std::span<const double> weights : points) {
      const simd::WeightSplit part = simd::SplitWeights(weights, level);
      all = {all.light_sum + part.light_sum, std::max(all.light_max, part.light_max),
             all.heavy_count + part.heavy_count};
    }
    return all;
  };
  simd::WeightSplit split = split_at(std::numeric_limits<double>::infinity());
  Water water{split.light_sum, split.light_sum / shares};
  // Newton's method from above: each round sets more points apart, which lowers the level.
  while (split.light_max > water.level) {
    split = split_at(water.level);
    const double open_shares = shares - static_cast<double>(split.heavy_count);
    if (open_shares <= 0) break;  // Rounding made equal points look heavy.
    water.level = std::min(water.level, split.light_sum / open_shares);
  }
  return water;
}

}  // namespace gbt
