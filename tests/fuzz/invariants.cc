#include "tests/fuzz/invariants.h"

#include <array>
#include <cmath>
#include <numeric>

#include "core/buckets/feature_buckets.h"
#include "core/format/format.h"
#include "core/schema/schema.h"
#include "tests/support/table.h"
#include "tests/support/written.h"

namespace gbt::fuzz {
namespace {

using namespace test;

bool IsFloat32(tensor_dtype dtype) { return dtype >= TENSOR_FLOAT16 && dtype <= TENSOR_FLOAT32; }

int32_t IdOf(Number value, tensor_dtype dtype, const gbt_feature_buckets& buckets,
             Rounding rounding) {
  if (std::isnan(value)) return buckets.missing_id;
  const tensor_view& list = buckets.boundaries;
  const bool widths_differ = (IsFloat32(dtype) && list.dtype == TENSOR_FLOAT64) ||
                             (dtype == TENSOR_FLOAT64 && list.dtype == TENSOR_FLOAT32);
  const bool narrows = rounding == Rounding::kAllToFloat32 ||
                       (rounding == Rounding::kFloatsToFloat32 && widths_differ);
  const auto met = [=](Number number) { return narrows ? static_cast<float>(number) : number; };
  int32_t id = 0;
  for (int64_t i = 0; i < list.shape[0]; ++i) {
    const Number boundary = met(NumberAt(list, i));
    id += boundary < met(value) || (buckets.rule == GBT_LOWER_EDGE && boundary == met(value));
  }
  return std::min(id, buckets.num_buckets - 1);
}

// Each threshold has passed its boundary, and the value before it has not.
template <class T>
void CheckThresholds(const gbt_bucketizer* bucketizer, int64_t feature, Rounding rounding) {
  const gbt_feature_buckets buckets = BucketsOf(bucketizer, feature);
  const auto id_of = [&](T value) { return IdOf(value, kDtype<T>, buckets, rounding); };
  const std::vector<T> thresholds = ThresholdsOf<T>(bucketizer, feature);
  for (int64_t i = 0; i < std::ssize(thresholds); i += 1 + std::ssize(thresholds) / 8) {
    const T value = thresholds[i];
    EXPECT(id_of(value) > i);
    if constexpr (std::is_integral_v<T>) {
      EXPECT(value == std::numeric_limits<T>::min() || id_of(value - 1) <= i);
    } else {
      EXPECT(value == -T{INFINITY} || id_of(std::nextafter(value, -T{INFINITY})) <= i);
    }
  }
}

void CheckDescription(const gbt_bucketizer* bucketizer, int64_t feature) {
  const gbt_feature_buckets buckets = BucketsOf(bucketizer, feature);
  EXPECT(!(buckets.missing_share < 0));
  for (int32_t id = 0; id < buckets.num_buckets; id += 1 + buckets.num_buckets / 8) {
    const gbt_bucket bucket = BucketOf(bucketizer, feature, id);
    EXPECT(bucket.label[0] != '\0' && IsUtf8(bucket.label) && !(bucket.share < 0));
  }
}

// Each category gets its own id, unless it is a missing value too.
void CheckVocabulary(const gbt_bucketizer* bucketizer, int64_t feature) {
  const Strings vocabulary = test::Vocabulary(bucketizer, feature);
  const gbt_feature_buckets buckets = BucketsOf(bucketizer, feature);
  EXPECT(std::ssize(vocabulary) == buckets.num_buckets - 1);
  for (int32_t id = 0; id < std::ssize(vocabulary); ++id) {
    const int32_t served = RowIds(bucketizer, {Scalar(vocabulary[id])}, &feature)[feature];
    EXPECT(served == id ||
           (served == buckets.missing_id && SpecOf(bucketizer, feature).num_missing_values > 0));
  }
}

bool IsText(const std::string& text) { return !text.contains('\0') && IsUtf8(text.c_str()); }

void CheckExports(const gbt_bucketizer* bucketizer) {
  for (const auto write : {gbt_bucketizer_to_json, gbt_bucketizer_to_lightgbm_bins,
                           gbt_bucketizer_to_catboost_borders}) {
    EXPECT(IsText(Written(write, bucketizer)));
  }
  for (int64_t i = 0; i < gbt_bucketizer_num_features(bucketizer); ++i) {
    const gbt_feature_spec spec = SpecOf(bucketizer, i);
    gbt_scalar min{};
    gbt_scalar max{};
    EXPECT(Accepts(gbt_bucketizer_fitted_range, bucketizer, i, &min, &max) ==
           (spec.kind != GBT_CATEGORICAL));
    // The dialects share their logic, so they take turns.
    const gbt_sql_dialect dialect = GBT_SQL_DUCKDB + BucketsOf(bucketizer, i).num_buckets % 3;
    gbt_buffer sql{};
    const bool wrote = Accepts(gbt_bucketizer_to_sql, bucketizer, i, dialect, "x", &sql);
    // Only a time can lack a literal.
    EXPECT(wrote ? IsText({sql.data, sql.data + sql.size}) : spec.unit > GBT_UNIT_NUMBER);
    gbt_buffer_free(&sql);
  }
}

// A resource has not drifted from itself.
void CheckDrift(const gbt_quantile_resource* resource) {
  std::vector<gbt_drift> drifts(gbt_quantile_resource_num_features(resource));
  if (!Accepts(gbt_quantile_resource_compare, resource, resource, nullptr, drifts.data(),
               std::ssize(drifts))) {
    return;
  }
  for (int64_t i = 0; const gbt_drift& drift : drifts) {
    const gbt_feature_stats stats = Stats(resource, i++);
    EXPECT(stats.total_weight > 0 ? drift.ks >= 0 && drift.ks <= drift.ks_error
                                  : std::isnan(drift.ks));
    EXPECT(stats.rows > 0 ? drift.psi == 0 : std::isnan(drift.psi));
  }
}

// The weights in a resource's own buckets, and those apart, add up to its total.
void CheckWeights(const gbt_quantile_resource* resource, const gbt_bucketizer* bucketizer) {
  for (int64_t i = 0; i < gbt_bucketizer_num_features(bucketizer); ++i) {
    std::vector<double> weights(BucketsOf(bucketizer, i).num_buckets);
    gbt_weights_apart apart{};
    if (!Accepts(gbt_quantile_resource_bucket_weights, resource, bucketizer, i, weights.data(),
                 std::ssize(weights), &apart)) {
      continue;
    }
    weights.insert(weights.end(), {apart.below, apart.above, apart.unseen});
    EXPECT(std::ranges::min(weights) >= 0 && apart.error >= 0);
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    EXPECT(std::abs(sum - apart.total) <= 1e-9 * apart.total + apart.error);
  }
}

// A few rows of each feature's own kind and unit.
test::Table RowsFor(const gbt_quantile_resource* resource) {
  std::vector<test::Column> columns;
  for (int64_t i = 0; i < gbt_quantile_resource_num_features(resource); ++i) {
    const gbt_feature_spec spec = SpecOf(resource, i);
    if (spec.kind == GBT_CATEGORICAL) {
      columns.emplace_back(nullptr, Texts{"0", "", std::nullopt, "7", std::string(40, 'x')});
    } else {
      columns.emplace_back(nullptr, Bytes{0, 1, 7, 7, 255}, spec.unit);
    }
  }
  return test::Table(columns);
}

void CheckQueries(const gbt_quantile_resource* resource, int64_t feature) {
  const gbt_feature_stats stats = Stats(resource, feature);
  const gbt_feature_spec spec = SpecOf(resource, feature);
  EXPECT(spec.dtype == 0 || spec.dtype == stats.max.dtype);
  EXPECT(gbt_quantile_resource_find_feature(resource, spec.name) == (spec.name ? feature : -1));
  EXPECT(stats.missing_rows >= 0 && stats.missing_rows <= stats.rows);
  EXPECT(std::isfinite(stats.total_weight) && stats.total_weight >= 0);
  EXPECT(stats.certified_error >= 0);
  EXPECT(NumberOf(stats.min) <= NumberOf(stats.max));

  constexpr std::array kFractions = {0.0, 0.1, 0.5, 0.999, 1.0};
  std::array<gbt_value, kFractions.size()> values{};
  if (!Accepts(gbt_quantile_resource_quantiles, resource, feature, kFractions.data(),
               std::ssize(kFractions), values.data())) {
    return;
  }
  EXPECT(std::ranges::is_sorted(values, {}, NumberOf));
  EXPECT(NumberOf(values[0]) >= NumberOf(stats.min));
  EXPECT(NumberOf(values.back()) == NumberOf(stats.max));

  std::array<double, kFractions.size()> points{};
  std::ranges::transform(values, points.begin(), NumberOf);
  std::array<double, kFractions.size()> ranks{};
  const tensor_view view = VectorOf(points);
  Call(gbt_quantile_resource_ranks, resource, feature, &view, ranks.data());
  for (const double rank : ranks) EXPECT(std::isfinite(rank) && rank >= 0);
}

void TryFlush(gbt_quantile_resource* resource, gbt_cut_mode mode, int64_t buckets) {
  const gbt_flush_options options = {.mode = mode};
  if (!Accepts(gbt_quantile_resource_flush, resource, buckets, &options)) return;
  CheckResource(resource);
  if (gbt_quantile_resource_needs_pass(resource)) return;
  const Bucketizer bucketizer = Snapshot(resource);
  for (int64_t i = 0; i < gbt_bucketizer_num_features(bucketizer); ++i) {
    EXPECT(BucketsOf(bucketizer, i).boundaries.shape[0] <= buckets);
  }
}

}  // namespace

Number NumberOf(const gbt_value& value) {
  if (value.dtype == TENSOR_INT64) return value.as.int64;
  if (value.dtype == TENSOR_UINT64) return value.as.uint64;
  return value.as.real;
}

std::vector<Rounding> RoundingsOf(const gbt_bucketizer* bucketizer) {
  const Bytes saved = Save(bucketizer);
  Reader reader(saved, SavedKind::kBucketizer);
  std::vector<Rounding> roundings(reader.Varint());
  const auto rule = static_cast<gbt_rule>(reader.Varint());
  reader.Optional<int32_t>();
  Schema::Load(reader, std::ssize(roundings));
  for (Rounding& rounding : roundings) {
    Reader ahead = reader;
    FeatureBuckets::Load(reader, rule, 0);
    if (gbt::Vocabulary::Load(ahead) != nullptr) continue;
    ahead.Varint();  // The type.
    rounding = static_cast<Rounding>(ahead.Varint());
  }
  return roundings;
}

void CheckIds(const gbt_bucketizer* bucketizer, std::span<const tensor_view> columns) {
  const int64_t rows = columns[0].shape[0];
  const int64_t features = std::ssize(columns);
  const std::vector<int32_t> ids(rows * features);
  const tensor_view output = MatrixOf(ids, features);
  const gbt_batch batch = {.columns = columns.data(), .num_columns = features};
  // Features that hold dates take no plain numbers.
  if (!Accepts(gbt_bucketizer_bucketize, bucketizer, &batch, &output, nullptr)) return;
  const std::vector<Rounding> roundings = RoundingsOf(bucketizer);
  for (int64_t i = 0; i < features; ++i) {
    const gbt_feature_buckets buckets = BucketsOf(bucketizer, i);
    const gbt_feature_spec spec = SpecOf(bucketizer, i);
    for (int64_t row = 0; row < rows && spec.kind == GBT_NUMERIC; row += 1 + rows / 64) {
      const int32_t id = ids[row * features + i];
      if (spec.num_missing_values > 0 && id == buckets.missing_id) continue;
      EXPECT(id == IdOf(NumberAt(columns[i], row), columns[i].dtype, buckets, roundings[i]));
    }
  }
}

void CheckBucketizer(const gbt_bucketizer* bucketizer) {
  const Bytes saved = Save(bucketizer);
  EXPECT(Save(LoadBucketizer(saved)) == saved);
  const std::vector<Rounding> roundings = RoundingsOf(bucketizer);

  const int64_t features = gbt_bucketizer_num_features(bucketizer);
  for (int64_t i = 0; i < features; ++i) {
    CheckDescription(bucketizer, i);
    if (SpecOf(bucketizer, i).kind == GBT_CATEGORICAL) {
      CheckVocabulary(bucketizer, i);
      continue;
    }
    const tensor_view list = BucketsOf(bucketizer, i).boundaries;
    for (int64_t j = 0; j < list.shape[0]; ++j) {
      EXPECT(NumberAt(list, std::max<int64_t>(j - 1, 0)) <= NumberAt(list, j));
    }
    CheckThresholds<float>(bucketizer, i, roundings[i]);
    CheckThresholds<int64_t>(bucketizer, i, roundings[i]);
  }
  EXPECT(IsText(Described(bucketizer, 4)));
  CheckExports(bucketizer);
  const std::array<double, 17> values = {-INFINITY, -1e30, -3,   -0.0,     0.7,
                                         1,         2,     1e19, INFINITY, NAN};
  CheckIds(bucketizer, std::vector(features, VectorOf(values)));
}

void CheckResource(const gbt_quantile_resource* resource) {
  const Bytes saved = Save(resource);
  EXPECT(Save(Load(saved)) == saved && Save(Clone(resource)) == saved);
  for (int64_t i = 0; i < gbt_quantile_resource_num_features(resource); ++i) {
    CheckQueries(resource, i);
  }
  CheckDrift(resource);
  if (!gbt_quantile_resource_is_ready(resource)) return;
  const Bucketizer bucketizer = Snapshot(resource);
  CheckBucketizer(bucketizer);
  CheckWeights(resource, bucketizer);
}

void Exercise(const gbt_quantile_resource* resource) {
  CheckResource(resource);
  const Bytes saved = Save(resource);
  for (const gbt_cut_mode mode : {GBT_CUT_BALANCED, GBT_CUT_QUANTILES, GBT_CUT_BALANCED_OBSERVED}) {
    TryFlush(Load(saved), mode, 4);
  }

  const Resource copy = Load(saved);
  const test::Table batch = RowsFor(copy);
  Accepts(gbt_quantile_resource_add, copy, &batch);
  const Transaction transaction = Begin(copy);
  Accepts(gbt_transaction_add, transaction, &batch);
  Accepts(gbt_transaction_commit, transaction);
  Accepts(gbt_quantile_resource_merge, copy, copy);
  Accepts(gbt_quantile_resource_merge, copy, resource);
  CheckResource(copy);
  const int64_t last = gbt_quantile_resource_num_features(copy) - 1;
  Resource selected;
  if (Accepts(gbt_quantile_resource_select, copy, &last, 1, selected.out()))
    CheckResource(selected);
  Summaries summaries;
  Accepts(gbt_quantile_resource_flush_summaries, copy, summaries.out());
  Call(gbt_quantile_resource_reset, copy);
  CheckResource(copy);
}

bool LoadAndExercise(std::span<const uint8_t> bytes) {
  Resource resource;
  if (Accepts(gbt_quantile_resource_load, bytes.data(), std::ssize(bytes), resource.out())) {
    Exercise(resource);
    return true;
  }
  Bucketizer bucketizer;
  if (!Accepts(gbt_bucketizer_load, bytes.data(), std::ssize(bytes), bucketizer.out()))
    return false;
  CheckBucketizer(bucketizer);
  return true;
}

}  // namespace gbt::fuzz
