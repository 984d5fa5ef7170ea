#pragma once

#include <cstdint>
#include <limits>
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

inline double SumOf(std::span<const double> weights) {
  return SplitWeights(weights, std::numeric_limits<double>::infinity()).light_sum;
}

}  // namespace gbt::simd
