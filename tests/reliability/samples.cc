#include "tests/reliability/samples.h"

#include <cmath>

namespace gbt::test {
namespace {

constexpr gbt_flush_options kQuantiles = {.mode = GBT_CUT_QUANTILES};

// Of the second feature, which has subnormals.
Bytes AnswersOf(const gbt_quantile_resource* sketch, const MixedRows& rows) {
  const tensor_view points = VectorOf(std::span(rows.masses).first(100));
  std::vector<double> answers(100);
  Call(gbt_quantile_resource_ranks, sketch, 1, &points, answers.data());
  const double fraction = 0.49;
  gbt_value quantile{};
  Call(gbt_quantile_resource_quantiles, sketch, 1, &fraction, 1, &quantile);
  answers.insert(answers.end(), {quantile.as.real, Stats(sketch, 1).certified_error});
  return BytesOf(answers);
}

// Each feature is held or compared in a way that format 1 could not say.
Resource WithChangedTypes() {
  const std::array<gbt_feature_spec, 4> specs = {
      {{.dtype = TENSOR_INT64}, {}, {}, {.unit = GBT_UNIT_DATE_DAYS}}};
  Resource resource = Create(4, {.specs = specs.data(), .num_specs = 4});
  const auto add = [&](const auto& stated, const auto& widths, const auto& turned) {
    const std::array days = {20'000'000, 20'000'001};
    const std::array<gbt_column, 4> columns = {
        {{.values = VectorOf(stated)},
         {.values = VectorOf(widths)},
         {.values = VectorOf(turned)},
         {.values = VectorOf(days), .unit = GBT_UNIT_DATE_DAYS}}};
    Add(resource, {.num_columns = 4, .described_columns = columns.data()});
  };
  add(std::array{1.0, 2.0}, std::array{0.25F, 0.7F}, std::array<int64_t, 2>{10, 20});
  add(std::array{3, 4}, std::array{0.25, 0.7}, std::array<double, 2>{NAN, 21});
  Flush(resource, 4);
  return resource;
}

// Neither feature was fitted, so they have no shares and no range.
Bucketizer GivenBucketizer() {
  const std::array<int64_t, 2> days = {19'000, 19'007};
  const std::array sizes = {TextOf("S"), TextOf("\xff")};
  const std::array<gbt_feature_spec, 2> specs = {
      {{.unit = GBT_UNIT_DATE_DAYS}, {.categories = sizes.data(), .num_categories = 2}}};
  return CreateBucketizer({VectorOf(days), {}},
                          {.rule = GBT_LOWER_EDGE, .specs = specs.data(), .num_specs = 2});
}

}  // namespace

MixedRows::MixedRows(int64_t begin, int64_t end) {
  for (int64_t row = begin; row < end; ++row) {
    const int64_t shuffled = row * 648'391 % 1'048'573 - 500'000;
    prices.push_back(row % 50 == 0 ? NAN : static_cast<float>(shuffled) / 4);
    masses.push_back(std::ldexp(static_cast<double>(shuffled), row % 4 == 0 ? -1074 : -3));
    times.push_back(row * (int64_t{1} << 40) - (int64_t{1} << 60) + 1);
    sizes.push_back(UINT64_MAX - row % 7);
    weights.push_back(std::array{1.0, 0.5, 0.1}[row % 3]);
  }
  columns_ = {VectorOf(prices), VectorOf(masses), VectorOf(times), VectorOf(sizes)};
  weight_view_ = VectorOf(weights);
}

SparseRows::SparseRows(const MixedRows& rows) : weights_(rows.batch().weights) {
  for (int32_t row = 0; row < std::ssize(rows.prices); ++row) {
    indices_.insert(indices_.end(), {1 + row % 3, 0});
    values_.insert(values_.end(), {static_cast<float>(row), rows.prices[row]});
    offsets_.push_back(std::ssize(values_));
  }
  matrix = {.layout = GBT_CSR,
            .num_rows = std::ssize(rows.prices),
            .num_columns = MixedRows::kFeatures,
            .offsets = VectorOf(offsets_),
            .indices = VectorOf(indices_),
            .values = VectorOf(values_)};
}

Texts CitiesOf(int64_t rows, int64_t distinct) {
  Texts cities(rows);
  for (int64_t row = 0; row < rows; ++row) {
    const int64_t city = row * 648'391 % 1'048'573 % (row % 4 == 0 ? row % 9 + 1 : distinct);
    if (row % 50 != 0) cities[row] = std::string(city % 7 * 4, '\xfc') + std::to_string(city);
  }
  return cities;
}

Table TableOf(const MixedRows& rows, int64_t distinct_cities) {
  const int64_t count = std::ssize(rows.weights);
  std::vector<int64_t> codes(count);
  std::vector<int64_t> waits(count);
  for (int64_t row = 0; row < count; ++row) {
    codes[row] = row * row % 11 - 1;
    waits[row] = row * row % 23 * 500 - 1000;
  }
  const Texts cities = CitiesOf(count, distinct_cities);
  return ArrowTable({{"city", ArrowText("u", cities)},
                     {"code", Primitive("l", codes)},
                     {"hub", DictionaryText('i', "vu", cities)},
                     {"wait", Primitive("tDm", waits)},
                     {"cost", Primitive("d:18,3,64", waits)}})
      .SetWeights(rows.weights);
}

gbt_quantile_options TableOptions(bool exact) {
  static constexpr gbt_scalar kNoCode = {GBT_INT64, 0, {.int64 = -1}};
  static constexpr gbt_scalar kNoWait = {GBT_INT64, GBT_UNIT_DURATION_SECONDS, {.int64 = -1}};
  static constexpr gbt_scalar kBreakEven = {GBT_FLOAT64, 0, {.real = 0}};
  static constexpr std::array<gbt_text, 3> kHubs = {{{"7", 1}, {"unseen", 6}, {"0", 1}}};
  static constexpr std::array<gbt_feature_spec, 5> kSpecs = {{
      {.name = "city"},
      {.name = "code",
       .kind = GBT_CATEGORICAL,
       .missing_values = &kNoCode,
       .num_missing_values = 1},
      {.name = "hub", .categories = kHubs.data(), .num_categories = kHubs.size()},
      {.name = "wait", .missing_values = &kNoWait, .num_missing_values = 1},
      {.name = "cost", .forced_cuts = &kBreakEven, .num_forced_cuts = 1, .min_bucket_weight = 1},
  }};
  return {.exact = exact, .specs = kSpecs.data(), .num_specs = kSpecs.size()};
}

std::vector<int32_t> IdsOf(const gbt_quantile_resource* resource, const gbt_batch& batch,
                           int64_t rows) {
  std::vector<int32_t> ids(rows * MixedRows::kFeatures);
  const tensor_view output = MatrixOf(ids, MixedRows::kFeatures);
  Call(gbt_quantile_resource_bucketize, resource, &batch, &output);
  return ids;
}

Samples SmallSamples() {
  Samples samples;
  const MixedRows all(0, kSampleRows);
  const MixedRows few(kSampleRows, kSampleRows + 10);
  const Resource sketch = Create(MixedRows::kFeatures, {.epsilon = 0.1,
                                                        .has_missing_id = true,
                                                        .missing_id = 99,
                                                        .feature_names = MixedRows::kNames.data()});
  Add(sketch, all.batch());
  Flush(sketch, 4, {.mode = GBT_CUT_BALANCED_OBSERVED});
  Add(sketch, few.batch());
  samples["sketch"] = Save(sketch);
  samples["bucketizer"] = Save(Snapshot(sketch));

  Resource exact = Create(MixedRows::kFeatures, {.exact = true});
  Add(exact, few.batch());
  samples["exact_in_first_pass"] = Save(exact);
  Flush(exact, 4);
  samples["exact_finished"] = Save(exact);

  exact = Create(MixedRows::kFeatures, {.exact = true});
  Add(exact, all.batch());
  Flush(exact, 4, kQuantiles);
  Add(exact, MixedRows(0, kSampleRows / 2).batch());
  samples["exact_in_second_pass"] = Save(exact);
  Add(exact, MixedRows(kSampleRows / 2, kSampleRows).batch());
  samples["exact_at_end_of_second_pass"] = Save(exact);
  samples["changed_types"] = Save(WithChangedTypes());
  samples["given_bucketizer"] = Save(GivenBucketizer());

  exact = Create(MixedRows::kFeatures, {.exact = true});
  Add(exact, all.batch());
  Flush(exact, 2);
  Add(exact, MixedRows(0, kTableRows).batch());
  samples["balanced_in_second_pass"] = Save(exact);

  const Resource imported = Create(MixedRows::kFeatures);
  AddSummaries(imported, ViewOf(Summarize(all.batch(), {.epsilon = 0.1})));
  samples["coarse_summaries"] = Save(imported);

  const Table table = TableOf({0, kTableRows});
  for (const bool is_exact : {false, true}) {
    const Resource resource = Create(table.arrow_array->n_children, TableOptions(is_exact));
    Add(resource, table);
    if (!is_exact) Flush(resource, 4);
    samples[is_exact ? "exact_table" : "table"] = Save(resource);
    if (!is_exact) continue;
    Flush(resource, 4);
    Add(resource, table);
    samples["exact_table_in_second_pass"] = Save(resource);
    Flush(resource, 4);
    samples["exact_table_finished"] = Save(resource);
  }
  samples["table_bucketizer"] = Save(Fit(table, 4, TableOptions()));
  return samples;
}

Samples ResultsFrom(const MixedRows& mixed) {
  Samples samples;
  const int64_t rows = std::ssize(mixed.prices);
  const SparseRows sparse(mixed);
  gbt_batch unweighted = mixed.batch();
  unweighted.weights = nullptr;
  const tensor_view matrix = MatrixOf(mixed.masses, MixedRows::kFeatures);
  for (const auto& [name, batch] : std::map<std::string, gbt_batch>{{"weighted", mixed.batch()},
                                                                    {"unweighted", unweighted},
                                                                    {"sparse", sparse.batch()},
                                                                    {"matrix", BatchOf(matrix)}}) {
    const Resource sketch = Create(MixedRows::kFeatures, {.epsilon = 0.003});
    Add(sketch, batch);
    Call(gbt_quantile_resource_merge, sketch, Load(Save(sketch)));
    AddSummaries(sketch, ViewOf(Summarize(batch, {.epsilon = 0.01})));
    Flush(sketch, 100, kQuantiles);
    samples[name + "_quantiles"] = Save(Snapshot(sketch));
    Flush(sketch, 255);
    samples[name + "_sketch"] = Save(sketch);
    samples[name + "_answers"] = AnswersOf(sketch, mixed);
    samples[name + "_ids"] = BytesOf(IdsOf(sketch, batch, batch.matrix ? matrix.shape[0] : rows));

    const Resource exact = Create(MixedRows::kFeatures, {.exact = true});
    Call(gbt_quantile_resource_fit, exact, &batch, 255, nullptr);
    samples[name + "_exact"] = Save(exact);
  }

  const Table table = TableOf(mixed, 1'000'000);
  const Resource counted = Create(table.arrow_array->n_children, TableOptions());
  Add(counted, table);
  Call(gbt_quantile_resource_merge, counted, Load(Save(counted)));
  Flush(counted, 255);
  samples["table_sketch"] = Save(counted);
  samples["table_ids"] = BytesOf(Ids(Snapshot(counted), table));
  samples["table_described"] = BytesOf(Described(Snapshot(counted), 0));
  samples["table_exact"] = Save(Fit(table, 255, TableOptions(true)));
  return samples;
}

}  // namespace gbt::test
