// How much uncertainty a summary may have. docs/guarantee.md gives the reasons.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cstdint>

#include "core/cuts/fair_share.h"

namespace gbt {

// Error that a stream carries besides what its own pruning causes. Each is a weight, and a merge
// adds them.
struct CarriedError {
  double rounding = 0;   // How far floating-point sums may have moved any rank.
  double inherited = 0;  // How far the uncertainty of imported summaries was over our limit.
  double excess = 0;     // The whole uncertainty of imported summaries coarser than epsilon.

  // Each stays finite, as the saved format needs.
  void operator+=(const CarriedError& other) {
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

  // This one if it is fine enough to keep so many balanced buckets even, or else a finer one.
  Budget RefinedFor(int64_t buckets) const;

  double epsilon() const { return epsilon_; }

  // 1 / epsilon, rounded up and down: the entries that pruning leaves, and the buckets that they
  // can be cut into.
  int64_t min_entries() const { return min_entries_; }
  int64_t max_buckets() const { return max_buckets_; }

  // The categories that a feature keeps once it has seen too many to keep them all.
  int32_t kept_categories() const {
    return static_cast<int32_t>(std::max<int64_t>(min_entries_, 16384));
  }

  // How many shares to deal the weight into, for Limit.
  double shares() const;

  // The uncertainty at which the rank error is epsilon.
  double Ceiling(double total_weight) const { return epsilon_ * total_weight * 2; }

  // The most uncertainty that counting and pruning may give an entry.
  double Limit(int64_t rows, FairShare fair, const CarriedError& carried) const;

 private:
  double epsilon_;
  int64_t min_entries_;
  int64_t max_buckets_;
};

}  // namespace gbt
