#include "core/drift/compare.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "core/categories/heaviest.h"
#include "core/drift/bucket_weights.h"
#include "core/drift/distance.h"
#include "core/sketch/summary_cuts.h"

namespace gbt {
namespace {

constexpr double kLeastShare = 0.0001;

// Unlike std::log, it has the same bits on every system. With x = m 2^e and s = (m - 1) / (m + 1),
// ln m = 2 (s + s^3 / 3 + s^5 / 5 + ...).
double NaturalLog(double x) {
  int exponent = 0;
  const double mantissa = 2 * std::frexp(x, &exponent);
  const double s = (mantissa - 1) / (mantissa + 1);
  double series = 0;
  for (int odd = 35; odd > 0; odd -= 2) series = series * s * s + 1.0 / odd;
  return 2 * s * series + (exponent - 1) * std::numbers::ln2;
}

double MissingShare(const Sketched& sketch) {
  const gbt_feature_stats& stats = sketch.stats();
  return stats.rows > 0 ? static_cast<double>(stats.missing_rows) / static_cast<double>(stats.rows)
                        : NAN;
}

// What a flush would make of the feature if it had no rules.
Bucketizer BalancedBuckets(const Sketched& sketch, int64_t count) {
  std::vector<FeatureBuckets> buckets;
  if (IsCategorical(sketch.unit())) {
    const CategoryCounts& counts = sketch.counts();
    buckets.push_back(HeaviestCategories({counts.texts(), counts.Weights(), counts.total_weight()},
                                         count, nullptr));
  } else {
    buckets.push_back(BucketsOf(sketch.stream(), sketch.type(), GBT_CUT_BALANCED, count, {}));
  }
  return {std::move(buckets), GBT_UPPER_EDGE, std::nullopt, Schema(1).WithUnits({sketch.unit()})};
}

// The share of each bucket and of all that is apart. The missing rows take theirs first, and the
// rest goes by weight.
std::vector<double> SharesIn(const Bucketizer& bucketizer, const Sketched& sketch) {
  std::vector<double> shares(bucketizer.NumBuckets(0));
  const gbt_weights_apart apart = WeighBuckets(sketch, bucketizer, 0, shares);
  shares.insert(shares.end(), {apart.below, apart.above, apart.unseen});
  const double missing = MissingShare(sketch);
  for (double& share : shares) share = share > 0 ? share / apart.total * (1 - missing) : 0;
  shares.push_back(missing);
  return shares;
}

double PopulationStability(const Sketched& sketch, const Sketched& baseline, int64_t buckets) {
  if (sketch.stats().rows == 0 || baseline.stats().rows == 0) return NAN;
  // A baseline with no values has nothing to cut.
  const Bucketizer bucketizer = BalancedBuckets(baseline.has_weight() ? baseline : sketch,
                                                baseline.has_weight() ? buckets : 1);
  const std::vector<double> now = SharesIn(bucketizer, sketch);
  const std::vector<double> before = SharesIn(bucketizer, baseline);
  double psi = 0;
  for (size_t i = 0; i < now.size(); ++i) {
    const double p = std::max(now[i], kLeastShare);
    const double q = std::max(before[i], kLeastShare);
    psi += std::abs(p - q) * NaturalLog(std::max(p, q) / std::min(p, q));
  }
  return psi;
}

}  // namespace

gbt_drift DriftBetween(const Sketched& sketch, const Sketched& baseline, int64_t buckets) {
  const bool is_categorical = IsCategorical(sketch.unit()) || IsCategorical(baseline.unit());
  Estimate distance = {NAN, NAN};
  if (sketch.has_weight() && baseline.has_weight())
    distance =
        is_categorical ? TotalVariation(sketch, baseline) : KolmogorovSmirnov(sketch, baseline);
  return {.name = nullptr,
          .kind = is_categorical ? GBT_CATEGORICAL : GBT_NUMERIC,
          .ks = distance.value,
          .ks_error = distance.error,
          .psi = PopulationStability(sketch, baseline, buckets),
          .missing_share = MissingShare(sketch),
          .baseline_missing_share = MissingShare(baseline),
          .reserved = {}};
}

}  // namespace gbt
