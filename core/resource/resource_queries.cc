// The calls on a resource that describe a feature, and change nothing.
#include <cmath>

#include "core/sketch/queries.h"
#include "core/resource/resource.h"

namespace gbt {
namespace {

gbt_value ValueFor(int64_t key, Domain domain) {
  gbt_value value{.dtype = DtypeOf(domain), .as = {}};
  simd::VisitDomain(domain, [&]<class T>(T) {
    if constexpr (std::is_floating_point_v<T>) value.as.real = simd::ValueOf<T>(key);
    if constexpr (std::is_same_v<T, int64_t>) value.as.int64 = simd::ValueOf<T>(key);
    if constexpr (std::is_same_v<T, uint64_t>) value.as.uint64 = simd::ValueOf<T>(key);
  });
  return value;
}

// Both leave out the name.
gbt_feature_stats StatsOf(const Sketches& sketches, int64_t feature) {
  const Stream stream = sketches.Settled(feature);
  const Summary& summary = stream.summary();
  const gbt_value none{.dtype = DtypeOf(stream.domain()), .as = {}};
  return {
      .rows = stream.rows(),
      .missing_rows = stream.missing_rows(),
      .total_weight = TotalWeight(summary),
      .min = summary.empty() ? none : ValueFor(summary.front().key, stream.domain()),
      .max = summary.empty() ? none : ValueFor(summary.back().key, stream.domain()),
      .certified_error = stream.CertifiedError(),
      .summary_size = std::ssize(summary),
      .is_exact = WorstUncertainty(summary) == 0,
      .name = nullptr,
      .reserved = {},
  };
}

gbt_feature_stats StatsOf(const exact::Passes& passes, int64_t feature) {
  CheckFeatureIndex(feature, passes.features());
  const exact::Profile profile = passes.Describe(feature);
  const Domain domain = passes.feature(feature).domain();
  const gbt_value none{.dtype = DtypeOf(domain), .as = {}};
  return {
      .rows = passes.rows(),
      .missing_rows = passes.feature(feature).missing_rows(),
      .total_weight = profile.total_weight,
      .min = profile.cells == 0 ? none : ValueFor(profile.min_key, domain),
      .max = profile.cells == 0 ? none : ValueFor(profile.max_key, domain),
      .certified_error = 0,
      .summary_size = profile.cells,
      .is_exact = profile.is_exact,
      .name = nullptr,
      .reserved = {},
  };
}

}  // namespace

gbt_feature_stats Resource::Stats(int64_t feature) const {
  const auto lock = Lock();
  gbt_feature_stats stats =
      std::visit([&](const auto& streams) { return StatsOf(streams, feature); }, state_.streams);
  stats.name = state_.names[feature];
  return stats;
}

void Resource::Quantiles(int64_t feature, std::span<const double> fractions,
                         gbt_value* values) const {
  for (size_t i = 0; i < fractions.size(); ++i) {
    if (std::isnan(fractions[i]) || fractions[i] < 0 || fractions[i] > 1) {
      Fail(GBT_INVALID_ARGUMENT, "fractions[", i, "] is ", fractions[i], ", outside 0 to 1");
    }
  }
  const Stream stream = Settled(feature, "quantile queries");
  if (stream.summary().empty()) {
    Fail(GBT_FAILED_PRECONDITION, "feature ", feature, " has no ranked rows, and so no quantiles");
  }
  const RankIndex index(stream.summary());
  for (const double fraction : fractions) {
    *values++ = ValueFor(index.Quantile(fraction, 1), stream.domain());
  }
}

void Resource::Ranks(int64_t feature, const tensor_view& values, double* ranks) const {
  const Stream stream = Settled(feature, "rank queries");
  const RankIndex index(stream.summary());
  const Comparison comparison(values.dtype, stream.domain());
  for (int64_t i = 0; i < values.shape[0]; ++i) {
    const auto key = ReadKey(values.data, values.dtype, i * values.strides[0], comparison.domain());
    ranks[i] = key ? index.Rank(*key, comparison) : NAN;
  }
}

Stream Resource::Settled(int64_t feature, const char* what) const {
  CheckSketching(what);
  const auto lock = Lock();
  return std::get<Sketches>(state_.streams).Settled(feature);
}

}  // namespace gbt
