// The calls on a resource that describe a feature, and change nothing.
#include <cmath>

#include "core/resource/resource.h"
#include "core/sketch/queries.h"

namespace gbt {

int64_t Resource::Find(std::string_view name) const {
  const std::scoped_lock lock(driver_mutex_);
  return driver_.schema().Find(name);
}

gbt_feature_spec Resource::Spec(int64_t feature) const {
  const auto lock = Lock();
  const HeldType& type = driver_.feature(feature).type;
  return driver_.schema().Spec(feature, type.is_decided() ? DtypeOf(type.domain()) : 0);
}

gbt_feature_stats Resource::Stats(int64_t feature) const {
  const auto lock = Lock();
  Workspace workspace;
  gbt_feature_stats stats = driver_.feature(feature).accumulator->Stats(workspace);
  stats.name = driver_.schema().name(feature);
  return stats;
}

void Resource::Quantiles(int64_t feature, std::span<const double> fractions,
                         gbt_value* values) const {
  for (size_t i = 0; i < fractions.size(); ++i) {
    if (std::isnan(fractions[i]) || fractions[i] < 0 || fractions[i] > 1) {
      Fail(GBT_INVALID_ARGUMENT, "fractions[", i, "] is ", fractions[i], ", outside 0 to 1");
    }
  }
  const Feature settled = Settled(feature, "quantile queries");
  const Stream& stream = settled.As<Stream>();
  if (stream.summary().empty()) {
    Fail(GBT_FAILED_PRECONDITION, Culprit{.feature = feature}, "feature ", feature,
         " has no ranked rows, and so no quantiles");
  }
  const RankIndex index(stream.summary(), stream.RoundingError());
  for (const double fraction : fractions) {
    *values++ = ValueFor(index.Quantile(fraction), stream.domain());
  }
}

void Resource::Ranks(int64_t feature, const tensor_view& values, double* ranks) const {
  const Feature settled = Settled(feature, "rank queries");
  const Stream& stream = settled.As<Stream>();
  const RankIndex index(stream.summary(), stream.RoundingError());
  const Comparison comparison(values.dtype, stream.domain(), settled.type.rounding());
  for (int64_t i = 0; i < values.shape[0]; ++i) {
    const auto key = ReadKey(values.data, values.dtype, i * values.strides[0], comparison.domain());
    ranks[i] = key ? index.Rank(*key, comparison) : NAN;
  }
}

Feature Resource::Settled(int64_t feature, const char* what) const {
  CheckSketching(what);
  const auto lock = Lock();
  Feature copy = driver_.feature(feature).Clone();
  driver_.schema().CheckNumeric(feature, what);
  Workspace workspace;
  copy.As<Stream>().Settle(workspace);
  return copy;
}

}  // namespace gbt
