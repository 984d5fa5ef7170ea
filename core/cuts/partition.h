// Cutting a row of masses into a given number of buckets, for the highest entropy.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace gbt {

// Where the buckets start and end: 0, ..., the number of masses.
using Edges = std::vector<int64_t>;

// The partition whose entropy is within `tolerance` bits of the highest, as simd::EntropyCost
// measures it. The masses are positive, sum to 1 and outnumber the buckets. `share` is roughly the
// mass of a bucket.
Edges BestPartition(std::span<const double> masses, int64_t buckets, double share,
                    double tolerance);

}  // namespace gbt
