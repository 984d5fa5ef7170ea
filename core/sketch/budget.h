// How much uncertainty a summary may have. docs/guarantee.md gives the reasons.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cstdint>

#include "core/cuts/water_level.h"

namespace gbt {

// Error that a stream carries besides what its own pruning causes. Each is a weight, and a merge
// adds them.
struct Debts {
  double rounding = 0;   // How far floating-point sums may have moved any rank.
  double inherited = 0;  // What imported summaries had beyond our limit for them.
  double excess = 0;     // All the uncertainty of those that were coarser than epsilon.

  // Each stays finite, as the saved format needs.
  void operator+=(const Debts& other) {
    rounding = std::min(rounding + other.rounding, DBL_MAX);
    inherited = std::min(inherited + other.inherited, DBL_MAX);
    excess = std::min(excess + other.excess, DBL_MAX);
  }
};

class Budget {
 public:
  // Refuses an epsilon outside [GBT_MIN_EPSILON, 1).
  explicit Budget(double epsilon);

  // Refuses a count outside 1 to GBT_MAX_BUCKETS.
  static Budget ForBuckets(int64_t max_buckets);

  double epsilon() const { return epsilon_; }

  // 1 / epsilon, rounded up and down: the entries that pruning leaves, and the buckets that they
  // can be cut into.
  int64_t min_entries() const { return min_entries_; }
  int64_t max_buckets() const { return max_buckets_; }

  // The shares that Limit's water must be dealt into.
  double shares() const;

  // The uncertainty at which the rank error is epsilon.
  double Ceiling(double total_weight) const { return epsilon_ * total_weight * 2; }

  // The most uncertainty that counting and pruning may give an entry.
  double Limit(int64_t rows, Water water, const Debts& debts) const;

 private:
  double epsilon_;
  int64_t min_entries_;
  int64_t max_buckets_;
};

// Refuses a count outside `least` to GBT_MAX_BUCKETS.
void CheckBucketCount(int64_t buckets, int64_t least, const char* name);

}  // namespace gbt
