// The calls on a resource that describe its features, and change nothing.
#include <algorithm>
#include <cmath>

#include "core/drift/bucket_weights.h"
#include "core/drift/compare.h"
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

gbt_weights_apart Resource::BucketWeights(const Bucketizer& bucketizer, int64_t feature,
                                          std::span<double> weights) const {
  CheckSketching("bucket weights");
  CheckFeatureIndex(feature, bucketizer.features());
  const Schema& model = bucketizer.schema();
  if (std::ssize(weights) != bucketizer.NumBuckets(feature)) {
    Fail(GBT_SHAPE_MISMATCH, Culprit{.feature = feature}, "there is room for ", weights.size(),
         " weights, but ", model.Title(feature), " has ", bucketizer.NumBuckets(feature),
         " buckets");
  }
  auto lock = Lock();
  const Schema schema = driver_.schema();
  const int64_t own = ComparableFeature(model, feature, schema, "the resource");
  const Feature copy = driver_.feature(own).Clone();
  lock.unlock();
  Workspace workspace;
  return WeighBuckets({copy, schema.unit(own), workspace}, bucketizer, feature, weights);
}

void Resource::Compare(const Resource& baseline, int64_t buckets,
                       std::span<gbt_drift> drifts) const {
  CheckSketching("comparisons");
  baseline.CheckSketching("comparisons");
  CheckFeatures(std::ssize(drifts), "places for drifts");
  CheckBucketCount(buckets, 1, "num_buckets");
  // With copies, the two are never locked together, and may be the same.
  const auto ours = Clone();
  const auto theirs = baseline.Clone();
  const Schema& schema = ours->driver_.schema();
  const Schema& their_schema = theirs->driver_.schema();
  std::vector<int64_t> order(drifts.size());
  for (int64_t i = 0; i < schema.features(); ++i)
    order[i] = ComparableFeature(schema, i, their_schema, "the baseline");

  std::vector<gbt_drift> found(drifts.size());
  ForEachFeature(ours->driver_.features(), max_threads_, [&](int64_t i, Workspace& workspace) {
    const Sketched today(ours->driver_.feature(i), schema.unit(i), workspace);
    const Sketched before(theirs->driver_.feature(order[i]), their_schema.unit(order[i]),
                          workspace);
    found[i] = About([&] { return schema.Title(i); },
                     [&] { return DriftBetween(today, before, buckets); }, {.feature = i});
    found[i].name = schema.name(i);
  });
  std::ranges::copy(found, drifts.begin());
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
