#pragma once

#include <cstdint>
#include <span>

namespace gbt::simd {

struct WeightSplit {
  double light_sum;
  double light_max;
  int64_t heavy_count;
};

// Splits weights that are not negative into those up to `level` and those above it. Every target
// adds them in the same order, so the sum has the same bits.
WeightSplit SplitWeights(std::span<const double> weights, double level);

}  // namespace gbt::simd
