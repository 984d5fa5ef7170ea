// Cutting a row of masses into a given number of runs, for the highest entropy.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace gbt {

// Where the runs start and end: 0, ..., the number of masses.
using Edges = std::vector<int64_t>;

// The partition whose entropy is within `tolerance` bits of the highest, as simd::EntropyCost
// measures it. The masses are positive, sum to 1 and outnumber the runs. `level` is roughly the
// mass of a run.
Edges BestPartition(std::span<const double> masses, int64_t runs, double level, double tolerance);

}  // namespace gbt
