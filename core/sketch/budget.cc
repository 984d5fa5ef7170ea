#include "core/sketch/budget.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/cuts/request.h"

namespace gbt {
namespace {

// The share of the budget that so many rows may spend. It rises with every doubling and stays below
// 1, so that each level of a merge tree has fresh room to prune in.
double Spendable(int64_t rows) {
  // A piecewise linear log2, because libm's last bit differs between CPUs.
  int exponent = 0;
  const double mantissa = std::frexp(static_cast<double>(std::max<int64_t>(rows, 1)), &exponent);
  const double doublings = exponent + 2 * mantissa - 2;
  return std::min((doublings + 8) / 48, 0.85 + doublings / 540);
}

double EighthOfBucket(int64_t buckets) {
  return std::max(0.125 / static_cast<double>(buckets), GBT_MIN_EPSILON);
}

}  // namespace

Budget::Budget(double epsilon) : epsilon_(epsilon) {
  if (std::isnan(epsilon) || epsilon <= 0 || epsilon >= 1) {
    Fail(GBT_INVALID_ARGUMENT, "epsilon is ", epsilon, ", but must be between 0 and 1");
  }
  if (epsilon < GBT_MIN_EPSILON) {
    Fail(GBT_LIMIT_EXCEEDED, "epsilon is ", epsilon, ", below the limit of ", GBT_MIN_EPSILON);
  }
  // 0.01 means a hundredth, even if it has been through float32.
  constexpr double kDecimalError = 1e-7;
  max_buckets_ = static_cast<int64_t>((1 + kDecimalError) / epsilon);
  min_entries_ =
      std::max(max_buckets_, static_cast<int64_t>(std::ceil((1 - kDecimalError) / epsilon)));
}

Budget Budget::ForBuckets(int64_t max_buckets) {
  CheckBucketCount(max_buckets, 1, "max_buckets");
  return Budget(std::min(EighthOfBucket(max_buckets), GBT_DEFAULT_EPSILON));
}

Budget Budget::RefinedFor(int64_t buckets) const {
  // The default epsilon is a little over an eighth of one in 256, and is enough for that many.
  const bool is_enough = epsilon_ * static_cast<double>(buckets) <= GBT_DEFAULT_EPSILON * 256;
  return is_enough ? *this : Budget(EighthOfBucket(buckets));
}

double Budget::shares() const { return std::max(0.5 / epsilon_, 1.0); }

double Budget::Limit(int64_t rows, FairShare fair, const CarriedError& carried) const {
  // Without heavy ties a share is the ceiling. With them it is lower, so that the other values
  // are resolved as finely as if they were alone.
  const double planned = Spendable(rows) * fair.share + carried.inherited;
  return std::min(planned, 0.99 * Ceiling(fair.total) + carried.excess - 2 * carried.rounding);
}

}  // namespace gbt
