// The row and the feature that an error blames.
#include <array>
#include <cstddef>
#include <cstring>

#include "tests/unit/forms_support.h"

namespace gbt::test {
namespace {

template <class Function, class... Arguments>
std::string Blamed(Function function, const Arguments&... arguments) {
  gbt_error error = {.row = 77, .feature = 77};
  if (function(arguments..., &error) == GBT_OK) return "accepted";
  return "row " + std::to_string(error.row) + ", feature " + std::to_string(error.feature);
}

TEST_CASE("a bad weight is blamed on its row, counted from the start of its batch") {
  const std::vector<float> values(20'000);
  std::vector<double> weights(20'000, 1);
  weights[17'001] = weights[19'000] = NAN;
  const tensor_view column = VectorOf(values);
  const tensor_view weight_view = VectorOf(weights);
  const gbt_batch batch = BatchOf(column, &weight_view);
  const Resource resource = Create();
  Add(resource, column);
  Bucketizer fitted;
  const std::string expected = "row 17001, feature -1";
  CHECK(Blamed(gbt_quantile_resource_add, resource, &batch) == expected);
  CHECK(Blamed(gbt_transaction_add, Begin(resource), &batch) == expected);
  CHECK(Blamed(gbt_bucketizer_fit, &batch, 2, nullptr, nullptr, fitted.out()) == expected);
  const auto add_all = [&](gbt_error* error) {
    return AddAll(resource, [&] { return batch; }, error);
  };
  CHECK(Blamed(add_all) == expected);
}

TEST_CASE("a bad column, list or summary is blamed on its feature") {
  const std::string expected = "row -1, feature 1";
  const std::array rising = {0.5, 1.5};
  const std::array falling = {INT64_MAX, int64_t{0}};
  const Resource resource = Create(2);
  std::array columns = {VectorOf(rising), VectorOf(rising)};
  const gbt_batch batch = {.columns = columns.data(), .num_columns = 2};
  Add(resource, batch);
  const Summaries owner = Summarize(batch);
  std::array summaries = {ViewOf(owner)[0], ViewOf(owner)[1]};

  summaries[1].values = columns[1] = VectorOf(falling);
  const Resource shard = Create(2);
  Add(shard, batch);
  CHECK(Blamed(gbt_quantile_resource_add, resource, &batch) == expected);
  CHECK(Blamed(gbt_quantile_resource_merge, resource, shard) == expected);
  CHECK(Blamed(gbt_quantile_resource_add_summaries, resource, summaries.data(), 2) == expected);
  CHECK(Blamed(gbt_quantile_resource_deserialize, resource, columns.data(), 2, 0) == expected);
  columns[1].shape[0] = 1;
  CHECK(Blamed(gbt_quantile_resource_add, resource, &batch) == expected);

  const std::array<int64_t, 2> counts = {2, -2};
  const gbt_flush_options options = {.num_buckets_per_feature = counts.data()};
  CHECK(Blamed(gbt_quantile_resource_flush, resource, 0, &options) == expected);
}

TEST_CASE("an Arrow column is blamed as the feature that it feeds, wherever it stands") {
  const std::array<gbt_feature_spec, 2> specs = {
      {{.name = "a"}, {.name = "b", .unit = GBT_UNIT_DATE_DAYS}}};
  const Resource resource = Create(2, {.specs = specs.data(), .num_specs = 2});
  RecordBatch arrow(1);
  arrow.Add("b", "i", std::array{1}).Add("a", "i", std::array{1});
  CHECK(Blamed(gbt_quantile_resource_add, resource, arrow.batch()) == "row -1, feature 1");
  arrow.fields[0].name = "c";
  CHECK(Blamed(gbt_quantile_resource_add, resource, arrow.batch()) == "row -1, feature 1");
}

TEST_CASE("a repeated sparse entry is blamed on its row and feature") {
  const Resource resource = Create(3);
  for (const Sparse<float>& entries : {Sparse<float>{GBT_CSR, 2, 3, {0, 0, 2}, {2, 2}, {7, 8}},
                                       {GBT_CSC, 2, 3, {0, 0, 0, 2}, {1, 1}, {7, 8}}}) {
    const gbt_sparse_matrix matrix = entries.View();
    const gbt_batch batch = BatchOf(matrix);
    CHECK(Blamed(gbt_quantile_resource_add, resource, &batch) == "row 1, feature 2");
  }
}

TEST_CASE("other errors blame neither") {
  CHECK(Blamed(gbt_quantile_resource_flush, Create(), 2, nullptr) == "row -1, feature -1");
  CHECK(Blamed(gbt_quantile_resource_reset, nullptr) == "row -1, feature -1");
}

// Programs built with the headers of 0.1 have a struct of the same size, but aligned to 4 bytes.
TEST_CASE("an error is written within 512 bytes, which need only be aligned to 4") {
  static_assert(sizeof(gbt_error) == 512 && offsetof(gbt_error, message) == 4);
  alignas(8) std::array<char, 4 + 512 + 4> memory;
  memory.fill('x');
  const std::string long_name(1000, 'n');
  const std::array names = {long_name.c_str(), long_name.c_str()};
  const gbt_quantile_options options = {.feature_names = names.data()};
  Resource resource;
  CHECK(gbt_quantile_resource_create(2, &options, resource.out(),
                                     reinterpret_cast<gbt_error*>(&memory[4])) ==
        GBT_INVALID_ARGUMENT);
  gbt_error error;
  std::memcpy(&error, &memory[4], sizeof error);
  CHECK(Mismatch(GBT_INVALID_ARGUMENT, error, GBT_INVALID_ARGUMENT, {"nnn"}) == "");
  CHECK(std::strlen(error.message) < sizeof error.message);
  CHECK(error.row == -1);
  CHECK(std::string(&memory[0], 4) + std::string(&memory[516], 4) == "xxxxxxxx");
}

}  // namespace
}  // namespace gbt::test
