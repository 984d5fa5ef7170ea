#include "tests/reliability/samples.h"

#include <cmath>

namespace gbt::test {
namespace {

constexpr gbt_flush_options kQuantiles = {.mode = GBT_CUT_QUANTILES};

template <class T>
Bytes BytesOf(const std::vector<T>& items) {
  const auto* first = reinterpret_cast<const uint8_t*>(items.data());
  return {first, first + items.size() * sizeof(T)};
}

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
    const std::array<gbt_column, 4> columns = {{{VectorOf(stated)},
                                                {VectorOf(widths)},
                                                {VectorOf(turned)},
                                                {VectorOf(days), {}, GBT_UNIT_DATE_DAYS}}};
    Add(resource, {.num_columns = 4, .described_columns = columns.data()});
  };
  add(std::array{1.0, 2.0}, std::array{0.25F, 0.7F}, std::array<int64_t, 2>{10, 20});
  add(std::array{3, 4}, std::array{0.25, 0.7}, std::array<double, 2>{NAN, 21});
  Flush(resource, 4);
  return resource;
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
  return samples;
}

}  // namespace gbt::test
