// The life of a resource: weights, stats, queries, flushes and merges, on cases worked by hand.
#include <cfloat>
#include <thread>

#include "tests/unit/samples.h"

namespace gbt::test {
namespace {

using Floats = std::vector<float>;
using Doubles = std::vector<double>;

Resource Holding(const Floats& values) {
  Resource resource = Create();
  Add(resource, VectorOf(values));
  return resource;
}

TEST_CASE("a new resource is empty and not ready") {
  const Resource resource = Create(3, {.epsilon = 0.25});
  CHECK(gbt_quantile_resource_num_features(resource) == 3);
  CHECK(gbt_quantile_resource_epsilon(resource) == 0.25);
  CHECK_FALSE(gbt_quantile_resource_is_ready(resource));
  const gbt_feature_stats stats = Stats(resource, 2);
  CHECK(stats.rows == 0);
  CHECK(stats.total_weight == 0);
  CHECK(stats.certified_error == 0);
  CHECK(stats.name == nullptr);
}

TEST_CASE("NULL handles are harmless where no status is returned") {
  gbt_quantile_resource_destroy(nullptr);
  gbt_bucketizer_destroy(nullptr);
  gbt_summaries_destroy(nullptr);
  gbt_buffer_free(nullptr);
  CHECK(gbt_quantile_resource_num_features(nullptr) == 0);
  CHECK(gbt_quantile_resource_epsilon(nullptr) == 0);
  CHECK(gbt_bucketizer_num_features(nullptr) == 0);
  CHECK_FALSE(gbt_quantile_resource_is_ready(nullptr));
}

TEST_CASE("missing and weightless rows are counted, never ranked") {
  const Resource resource = Create();
  Add(resource, VectorOf(Floats{-9, 1, NAN, 2, 9, NAN}), VectorOf(Floats{0, 0.5, 7, 2, -0.0F, 0}));
  const gbt_feature_stats stats = Stats(resource);
  CHECK(stats.rows == 6);
  CHECK(stats.missing_rows == 2);
  CHECK(stats.total_weight == 2.5);
  CHECK(ValueOf<float>(stats.min) == 1);
  CHECK(ValueOf<float>(stats.max) == 2);
  CHECK(stats.summary_size == 2);
  CHECK(stats.is_exact);
}

TEST_CASE("weights are absent, one for all rows or one each, in either type and any stride") {
  const Floats values = {1, 2, 3};
  const Resource resource = Holding(values);
  const float narrow = 0.5;
  const double wide = 0.25;
  Add(resource, VectorOf(values), tensor_view_scalar(&narrow, TENSOR_FLOAT32));
  Add(resource, VectorOf(values), tensor_view_scalar(&wide, TENSOR_FLOAT64));
  CHECK(Ranks(resource, VectorOf(values)) == Doubles{1.75, 3.5, 5.25});

  Doubles spaced = {30, NAN, 20, -1, 10};
  Add(resource, VectorOf(values), {&spaced[4], TENSOR_FLOAT64, 1, {3}, {-2}});
  CHECK(Ranks(resource, VectorOf(values)) == Doubles{11.75, 33.5, 65.25});
}

TEST_CASE("weights of any scale give the same cuts") {
  const auto values = Sample<float>(kShuffled, 20'000);
  Floats unweighted;
  for (const double weight : {1.0, 0x1p-1000, 0x1p1000}) {
    CAPTURE(weight);
    const Resource resource = Create(1, {.epsilon = 0.01});
    Add(resource, VectorOf(values), VectorOf(Doubles(values.size(), weight)));
    Flush(resource, 10);
    if (unweighted.empty()) unweighted = Boundaries<float>(resource);
    CHECK(Boundaries<float>(resource) == unweighted);
    CHECK(Stats(resource).certified_error <= 0.01);
  }
}

TEST_CASE("the zeros are one value; infinities and subnormals are ordinary") {
  const Floats values = {INFINITY, -0.0F, FLT_TRUE_MIN, 0, -INFINITY, -FLT_TRUE_MIN};
  const Resource resource = Holding(values);
  Flush(resource, 9);
  CHECK(Boundaries<float>(resource) ==
        Floats{-FLT_MAX / 2, -FLT_TRUE_MIN, 0, FLT_MAX / 2, INFINITY});
  CHECK(Ids(resource, VectorOf(values)) == std::vector{4, 2, 3, 2, 0, 1});
  Flush(resource, 9, {.mode = GBT_CUT_BALANCED_OBSERVED});
  CHECK(Boundaries<float>(resource) == Floats{-INFINITY, -FLT_TRUE_MIN, 0, FLT_TRUE_MIN, INFINITY});
}

TEST_CASE("a rank is the weight up to x, and a quantile the first value past its share") {
  const Resource resource = Holding({10, 20, 20, 30});
  CHECK(Ranks(resource, VectorOf(Floats{9, 10, 15, 20, 30, 99})) == Doubles{0, 1, 1, 3, 4, 4});
  CHECK(Quantiles<float>(resource, {0, 0.24, 0.25, 0.74, 0.75, 1, 0.5}) ==
        Floats{10, 10, 20, 20, 30, 30, 20});
  CHECK(Ranks(Create(), VectorOf(Floats{1})) == Doubles{0});
}

TEST_CASE("queries change nothing, now or later") {
  const auto table = SampleTable<float>(20'000);
  const Resource asked = Create(kOrders, {.epsilon = 0.01});
  const Resource left_alone = Create(kOrders, {.epsilon = 0.01});
  for (int64_t row = 0; row < 20'000; row += 250) {
    AddRows(asked, table, {}, row, row + 250);
    AddRows(left_alone, table, {}, row, row + 250);
    Stats(asked, kShuffled);
    Quantiles<float>(asked, {0.5}, kSorted);
    Ranks(asked, VectorOf(Floats{0}), kDrifting);
    Save(asked);
    Call(gbt_quantile_resource_merge, Create(kOrders, {.epsilon = 0.01}), asked);
  }
  CHECK(Save(asked) == Save(left_alone));
}

TEST_CASE("a flush keeps the streams, unless it is told to empty them") {
  const Resource resource = Holding({1, 2});
  Flush(resource, 9);
  CHECK(gbt_quantile_resource_is_ready(resource));
  Add(resource, VectorOf(Floats{3}));
  CHECK(Boundaries<float>(resource) == Floats{1.5, 2});

  Flush(resource, 9, {.reset_streams = true});
  CHECK(Boundaries<float>(resource) == Floats{1.5, 2.5, 3});
  CHECK(Stats(resource).rows == 0);

  Add(resource, VectorOf(Floats{4}));
  Flush(resource, 9);
  CHECK(Boundaries<float>(resource) == Floats{4});
}

TEST_CASE("deserialize installs lists and their rule, and keeps the streams") {
  const Resource resource = Create(2);
  Add(resource, MatrixOf(Floats{7, 8}, 2));
  const Floats repeats = {1, 1, 2};
  const Floats none;
  const std::array lists = {VectorOf(repeats), VectorOf(none)};
  Call(gbt_quantile_resource_deserialize, resource, lists.data(), 2, GBT_LOWER_EDGE);
  CHECK(gbt_quantile_resource_is_ready(resource));
  CHECK(Boundaries<float>(resource, 0) == repeats);
  CHECK(Boundaries<float>(resource, 1).empty());
  const Floats table = {1, 1, NAN, NAN};
  CHECK(Ids(resource, MatrixOf(table, 2)) == std::vector{2, 0, 4, 1});

  Flush(resource, 2);
  CHECK(Boundaries<float>(resource, 1) == Floats{8});
  CHECK(Ids(resource, MatrixOf(table, 2)) == std::vector{0, 0, 1, 1});
}

TEST_CASE("a snapshot outlives later flushes and the resource") {
  const std::array<const char*, 1> names = {"price"};
  Resource resource = Create(1, {.feature_names = names.data()});
  Add(resource, VectorOf(Floats{1, 2, 3}));
  Flush(resource, 3);
  CHECK(std::string(Stats(resource).name) == "price");
  const Bucketizer snapshot = Snapshot(resource);
  Flush(resource, 1);
  resource = Resource();
  CHECK(Ids(snapshot, VectorOf(Floats{3, 2, 1})) == std::vector{2, 1, 0});
  CHECK(std::string(BucketsOf(snapshot).name) == "price");
}

TEST_CASE("a merge adds the streams, and leaves the boundaries and the other resource alone") {
  const Resource resource = Holding({1, NAN});
  const Resource other = Holding({1, 5, NAN});
  Flush(resource, 2);
  Flush(other, 2);
  const Bytes before = Save(other);
  Call(gbt_quantile_resource_merge, resource, other);
  Call(gbt_quantile_resource_merge, resource, Create());
  CHECK(Ranks(resource, VectorOf(Floats{1, 5})) == Doubles{2, 3});
  CHECK(Stats(resource).rows == 5);
  CHECK(Stats(resource).missing_rows == 2);
  CHECK(Boundaries<float>(resource) == Floats{1});
  CHECK(Save(other) == before);
}

TEST_CASE("fit replaces the streams and the boundaries") {
  const Resource resource = Holding({100});
  const Floats values = {1, 2, 3, 4};
  const tensor_view column = VectorOf(values);
  const gbt_batch table = BatchOf(column);
  Call(gbt_quantile_resource_fit, resource, &table, 2, nullptr);
  CHECK(Boundaries<float>(resource) == Floats{2.5, 4});
  CHECK(Stats(resource).rows == 4);
}

TEST_CASE("add_all takes every batch of a source, or none") {
  struct Source {
    Floats values = {1, 2};
    tensor_view column = VectorOf(values);
    int remaining = 3;
    gbt_status last = GBT_OK;
  };
  const gbt_batch_source next = [](void* context, gbt_batch* batch, gbt_error* error) {
    auto& source = *static_cast<Source*>(context);
    if (source.remaining-- == 0) {
      if (source.last != GBT_OK) *error = {source.last, "the disk is gone"};
      return source.last;
    }
    *batch = BatchOf(source.column);
    return gbt_status{GBT_OK};
  };
  const Resource resource = Create();
  Source whole;
  Call(gbt_quantile_resource_add_all, resource, next, &whole);
  CHECK(Ranks(resource, whole.column) == Doubles{3, 6});

  const Bytes before = Save(resource);
  Source failing = {.last = GBT_SOURCE_FAILED};
  CHECK_REFUSED(gbt_quantile_resource_add_all(resource, next, &failing, error), GBT_SOURCE_FAILED,
                "the disk is gone");
  CHECK(Save(resource) == before);
}

TEST_CASE("threads that add to one resource lose no row") {
  constexpr int64_t kRows = 40'000;
  const auto table = SampleTable<float>(kRows);
  const Resource resource = Create(kOrders, {.epsilon = 0.01});
  std::array<std::thread, 4> threads;
  for (int64_t i = 0; i < 4; ++i) {
    threads[i] = std::thread([&, i] {
      for (int64_t row = 100 * i; row < kRows; row += 400)
        AddRows(resource, table, {}, row, row + 100);
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(Stats(resource).rows == kRows);
  CheckGuarantee(resource, TruthsOf(table, {}));
}

}  // namespace
}  // namespace gbt::test
