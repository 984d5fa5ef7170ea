// The calls that stand for several others: fit, clone and reset.
#include "tests/unit/samples.h"

namespace gbt::test {
namespace {

struct Table {
  const std::vector<double> cells = SampleTable<double>(10'000);
  const tensor_view matrix = MatrixOf(cells, kOrders);
  const gbt_batch batch = BatchOf(matrix);

  Bytes RunPasses(gbt_quantile_resource* resource, int64_t buckets,
                  const gbt_flush_options& options = {}) const {
    do {
      Add(resource, batch);
      Flush(resource, buckets, options);
    } while (gbt_quantile_resource_needs_pass(resource));
    return Save(Snapshot(resource));
  }
};

TEST_CASE_FIXTURE(Table, "each fit gives what add and flush do on a new resource") {
  const std::array<int64_t, kOrders> counts = {2, 3, 4, 5, 6, 7};
  for (const bool exact : {false, true}) {
    for (const gbt_cut_mode mode :
         {GBT_CUT_BALANCED, GBT_CUT_QUANTILES, GBT_CUT_BALANCED_OBSERVED}) {
      const gbt_quantile_options options = {
          .exact = exact, .has_missing_id = true, .missing_id = 9};
      const gbt_flush_options cut = {
          .mode = mode, .num_buckets_per_feature = counts.data(), .num_bucket_counts = kOrders};
      const Bytes expected = RunPasses(Create(kOrders, options), 0, cut);
      CHECK((Save(Fit(batch, 0, options, cut)) == expected));

      const Resource used = Create(kOrders, options);
      Add(used, MatrixOf(std::span(cells).first(kOrders), kOrders));
      Bucketizer fitted;
      Call(gbt_quantile_resource_fit_bucketizer, used, &batch, 0, &cut, fitted.out());
      CHECK((Save(fitted) == expected));
      CHECK((Save(Snapshot(used)) == expected));
      CHECK(Stats(used).rows == 10'000);
    }
  }
}

TEST_CASE_FIXTURE(Table, "the one-call fit needs the length of a list of bucket counts") {
  const std::array<int64_t, 2> counts = {2, 3};
  gbt_flush_options cut = {.num_buckets_per_feature = counts.data()};
  Bucketizer fitted;
  CHECK_REFUSED(gbt_bucketizer_fit(&batch, 0, nullptr, &cut, fitted.out(), error),
                GBT_INVALID_ARGUMENT, "num_bucket_counts");
  cut.num_bucket_counts = 2;
  CHECK_REFUSED(gbt_bucketizer_fit(&batch, 0, nullptr, &cut, fitted.out(), error),
                GBT_SHAPE_MISMATCH, "2 bucket counts", "6 features");
  CHECK(fitted.get() == nullptr);
}

TEST_CASE_FIXTURE(Table, "a clone carries on as its original would, and leaves it alone") {
  const gbt_flush_options cut = {.mode = GBT_CUT_QUANTILES};
  for (const bool exact : {false, true}) {
    Resource original = Create(kOrders, {.epsilon = 0.01, .exact = exact});
    Add(original, batch);
    Flush(original, 20, cut);
    REQUIRE(gbt_quantile_resource_needs_pass(original) == exact);
    const Bytes before = Save(original);
    const Resource clone = Clone(original);
    const Resource survivor = Clone(original);
    CHECK((Save(clone) == before));
    RunPasses(clone, 20, cut);
    CHECK((Save(original) == before));
    RunPasses(original, 20, cut);
    CHECK((Save(original) == Save(clone)));
    original = Resource();
    CHECK((Save(survivor) == before));
  }
}

TEST_CASE_FIXTURE(Table, "a bucketizer's clone shares its boundaries, and may outlive it") {
  Bucketizer original = Fit(batch, 20);
  const std::vector<int32_t> ids = Ids(original, matrix);
  Bucketizer clone;
  Call(gbt_bucketizer_clone, original, clone.out());
  CHECK(BucketsOf(clone).boundaries.data == BucketsOf(original).boundaries.data);
  original = Bucketizer();
  CHECK((Ids(clone, matrix) == ids));
}

TEST_CASE_FIXTURE(Table, "reset forgets the rows and their types, and keeps the boundaries") {
  const std::vector<int64_t> large(kOrders, INT64_MAX);
  const tensor_view row = MatrixOf(large, kOrders);
  const gbt_batch earlier = BatchOf(row);
  for (const bool exact : {false, true}) {
    const Resource resource = Create(kOrders, {.exact = exact});
    Call(gbt_quantile_resource_fit, resource, &earlier, 4, nullptr);
    const Bytes boundaries = Save(Snapshot(resource));
    Call(gbt_quantile_resource_reset, resource);
    CHECK(Stats(resource).rows == 0);
    CHECK(gbt_quantile_resource_needs_pass(resource) == exact);
    CHECK((Save(Snapshot(resource)) == boundaries));

    // In exact mode, this one stops part way.
    Add(resource, batch);
    Flush(resource, 7);
    Call(gbt_quantile_resource_reset, resource);
    CHECK((RunPasses(resource, 20) == RunPasses(Create(kOrders, {.exact = exact}), 20)));
  }
}

}  // namespace
}  // namespace gbt::test
