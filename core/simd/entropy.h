// The arithmetic of cutting masses into buckets of high entropy. It has the same bits on every CPU.
#pragma once

#include <cstdint>
#include <span>

namespace gbt::simd {

// mass * log2(mass), which is what a bucket takes away from the entropy, to within kLogError *
// mass. Like the true cost, it is strictly convex.
inline constexpr double kLogError = 0.00015;
double EntropyCost(double mass);

// The sum of that over `masses`.
double TotalEntropyCost(std::span<const double> masses);

// How many elements past `size` the arrays below must have.
inline constexpr int64_t kMassPadding = 8;

// Finds the cheapest cut of the first i masses, for i up to `size`, when each bucket costs `price`
// more: its cost is cheapest[i], and its last bucket begins at start_of[i]. below[i] is the sum of
// those masses. The time goes with the length of the buckets, so this gives up, and returns false,
// if they are long.
bool CutIntoShortBuckets(const double* below, int64_t size, double price, double* cheapest,
                         int64_t* start_of);

}  // namespace gbt::simd
