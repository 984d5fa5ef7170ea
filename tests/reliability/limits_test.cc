// Under a cap on memory: past a limit is refused, and up to one costs only what the data needs.
#include "tests/reliability/support.h"
#include "tests/support/heap.h"

namespace gbt::test {
namespace {

#define CAPPED(call) heap.Cap(1 << 20, [&] { return call; })

struct Small {
  Small() { Add(resource, column); }

  const std::vector<float> values = {3, 1, 2};
  const tensor_view column = VectorOf(values);
  const Resource resource = Create(1, {.epsilon = GBT_MIN_EPSILON});
  Resource made;
  Bucketizer bucketizer;
  Summaries summaries;
};

// The one value, that many times.
tensor_view Repeated(const float& value, int64_t count) {
  tensor_view view = tensor_view_vector(&value, TENSOR_FLOAT32, count);
  view.strides[0] = 0;
  return view;
}

TEST_CASE_FIXTURE(Small, "features") {
  for (const int64_t count : {int64_t{GBT_MAX_FEATURES} + 1, int64_t{1} << 60}) {
    const tensor_view wide = {column.data, TENSOR_FLOAT32, 2, {1, count}, {}};
    const gbt_sparse_matrix sparse = {.num_columns = count};
    for (const gbt_batch& batch : {gbt_batch{.matrix = &wide}, gbt_batch{.sparse = &sparse},
                                   gbt_batch{.columns = &column, .num_columns = count}}) {
      CHECK_REFUSED(CAPPED(gbt_make_quantile_summaries(&batch, nullptr, summaries.out(), error)),
                    GBT_LIMIT_EXCEEDED, "16777216");
    }
    CHECK_REFUSED(CAPPED(gbt_quantile_resource_create(count, nullptr, made.out(), error)),
                  GBT_LIMIT_EXCEEDED, "16777216");
    CHECK_REFUSED(CAPPED(gbt_bucketizer_create(&column, count, nullptr, bucketizer.out(), error)),
                  GBT_LIMIT_EXCEEDED, "16777216");
  }
  CHECK_REFUSED(CAPPED(gbt_quantile_resource_create(GBT_MAX_FEATURES, nullptr, made.out(), error)),
                GBT_OUT_OF_MEMORY);
  REQUIRE_OK(CAPPED(gbt_quantile_resource_create(5000, nullptr, made.out(), error)));
}

TEST_CASE_FIXTURE(Small, "buckets") {
  for (const int64_t count : {int64_t{GBT_MAX_BUCKETS} + 1, int64_t{1} << 60}) {
    const gbt_quantile_options options = {.max_buckets = count};
    CHECK_REFUSED(CAPPED(gbt_quantile_resource_create(1, &options, made.out(), error)),
                  GBT_LIMIT_EXCEEDED, "16777216");
    const gbt_flush_options quantiles = {.mode = GBT_CUT_QUANTILES};
    CHECK_REFUSED(CAPPED(gbt_quantile_resource_flush(resource, count, &quantiles, error)),
                  GBT_LIMIT_EXCEEDED, "16777216");
    const tensor_view list = Repeated(values[0], count);
    CHECK_REFUSED(CAPPED(gbt_bucketizer_create(&list, 1, nullptr, bucketizer.out(), error)),
                  GBT_LIMIT_EXCEEDED, "16777216");
  }
  const gbt_batch batch = BatchOf(column);
  for (const bool exact : {false, true}) {
    made = Create(1, {.max_buckets = GBT_MAX_BUCKETS, .exact = exact});
    REQUIRE_OK(CAPPED(gbt_quantile_resource_fit(made, &batch, GBT_MAX_BUCKETS, nullptr, error)));
    CHECK((Boundaries<float>(made) == std::vector<float>{1.5, 2.5, 3}));
  }
}

TEST_CASE_FIXTURE(Small, "epsilon") {
  for (const double epsilon : {GBT_MIN_EPSILON * 0.99, 5e-324}) {
    const gbt_quantile_options options = {.epsilon = epsilon};
    CHECK_REFUSED(CAPPED(gbt_quantile_resource_create(1, &options, made.out(), error)),
                  GBT_LIMIT_EXCEEDED, "1e-07");
  }
  REQUIRE_OK(CAPPED(gbt_quantile_resource_merge(resource, resource, error)));
  REQUIRE_OK(CAPPED(gbt_quantile_resource_flush(resource, 2, nullptr, error)));
}

TEST_CASE("near the limit on total weight, no bound overflows") {
  const MixedRows rows(0, kSampleRows);
  const double weight = 1.7e308 / kSampleRows;
  const Resource coarse = Create(1, {.epsilon = 0.99});
  Add(coarse, VectorOf(rows.masses), tensor_view_scalar(&weight, TENSOR_FLOAT64));
  CHECK(Stats(Load(Save(coarse))).certified_error <= 0.99);

  const std::vector<double> ranks = {8e307, 0, 8e307};
  const gbt_summary doubtful = {.values = VectorOf(std::span(rows.masses).first(1)),
                                .ranks = MatrixOf(ranks, 3),
                                .rounding = 8e307};
  const Resource taker = Create();
  AddSummaries(taker, {&doubtful, 1});
  Call(gbt_quantile_resource_merge, taker, taker);
  CHECK(Stats(Load(Save(taker))).certified_error >= 1);
}

TEST_CASE("a total weight that is at the limit loads, in whatever order it is added up") {
  int taken = 0;
  for (int rows = 1; rows < 50; ++rows) {
    const double weight = 1.79e308 / rows;
    const tensor_view weights = tensor_view_scalar(&weight, TENSOR_FLOAT64);
    const float value = 1;
    const tensor_view values = Repeated(value, rows);
    const gbt_batch batch = BatchOf(values, &weights);
    const Resource resource = Create();
    taken += gbt_quantile_resource_add(resource, &batch, nullptr) == GBT_OK ? 1 : 0;
    CHECK_NOTHROW(Load(Save(resource)));
  }
  CHECK(taken > 25);
}

TEST_CASE("rank and slice entries") {
  const std::vector<int64_t> ones(TENSOR_MAX_RANK, 1);
  Variable variable;
  for (const int32_t rank : {TENSOR_MAX_RANK + 1, INT32_MAX}) {
    CHECK_REFUSED(
        CAPPED(tensor_variable_create(TENSOR_BOOL, rank, ones.data(), variable.out(), error)),
        GBT_LIMIT_EXCEEDED, "rank", "16");
  }
  std::string text;
  while (text.size() < 4 << 20) text += "...,";
  tensor_slice slice;
  CHECK_REFUSED(CAPPED(tensor_slice_parse(text.c_str(), &slice, error)), GBT_LIMIT_EXCEEDED, "64");
}

}  // namespace
}  // namespace gbt::test
