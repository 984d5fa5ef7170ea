// Cutting a row of masses into a given number of buckets, for the highest entropy.
#pragma once

#include <cstdint>
#include <span>

#include "core/cuts/limits.h"

namespace gbt {

// The allowed partition whose entropy is within `tolerance` bits of the highest, as
// simd::EntropyCost measures it. The masses are positive and sum to 1, and each stretch can have a
// bucket. Without a least weight the masses outnumber the buckets, and all buckets are used.
// `share` is roughly the mass of a bucket.
Edges BestPartition(std::span<const double> masses, const Limits& limits, int64_t buckets,
                    double share, double tolerance);

}  // namespace gbt
