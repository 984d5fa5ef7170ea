#include "core/sketch/budget.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "gbtkit/quantile.h"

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
  const double finest = std::max(0.125 / static_cast<double>(max_buckets), GBT_MIN_EPSILON);
  return Budget(std::min(finest, GBT_DEFAULT_EPSILON));
}

double Budget::shares() const { return std::max(0.5 / epsilon_, 1.0); }

double Budget::Limit(int64_t rows, Water water, const Debts& debts) const {
  // Without heavy ties the level is the ceiling. With them it is lower, so that the other values
  // are resolved as finely as if they were alone.
  const double planned = Spendable(rows) * water.level + debts.inherited;
  return std::min(planned, 0.99 * Ceiling(water.total) + debts.excess - 2 * debts.rounding);
}

void CheckBucketCount(int64_t buckets, int64_t least, const char* name) {
  if (buckets < least) {
    Fail(GBT_INVALID_ARGUMENT, name, " is ", buckets, ", but must be at least ", least);
  }
  if (buckets > GBT_MAX_BUCKETS) {
    Fail(GBT_LIMIT_EXCEEDED, name, " is ", buckets, ", past the limit of ", GBT_MAX_BUCKETS);
  }
}

}  // namespace gbt
