// Each allocation of each call fails in turn, alone and with all that follow it.
#include <functional>

#include "tests/reliability/support.h"
#include "tests/support/arrow_stream.h"
#include "tests/support/heap.h"
#include "tests/unit/forms_support.h"

#ifdef WITH_DLPACK
#include "gbtkit/dlpack.h"
#endif

namespace gbt::test {
namespace {

// What a call may give back besides a change to its resource.
struct Outputs {
  Outputs() = default;
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;
  ~Outputs() { gbt_buffer_free(&buffer); }

  std::vector<Bytes> Contents() const {
    std::vector<Bytes> contents = {{buffer.data, buffer.data + buffer.size}, BytesOf(numbers)};
    if (resource.get() != nullptr) contents.push_back(Save(resource));
    if (bucketizer.get() != nullptr) contents.push_back(Save(bucketizer));
    if (summaries.get() != nullptr) {
      const Resource taker = Create(MixedRows::kFeatures);
      AddSummaries(taker, ViewOf(summaries));
      contents.push_back(Save(taker));
    }
    return contents;
  }

  Resource resource;
  Bucketizer bucketizer;
  Summaries summaries;
  gbt_buffer buffer{};
  std::array<double, 64> numbers{};
};

using Attempt = std::function<gbt_status(gbt_quantile_resource*, Outputs&, gbt_error*)>;

// What a failure may leave of the resource.
enum Outcome { kUnchanged, kUnchangedOrClosed };

bool IsClosed(gbt_quantile_resource* resource) {
  Outputs outputs;
  if (gbt_quantile_resource_save(resource, &outputs.buffer, nullptr) == GBT_OK) return false;
  gbt_feature_stats stats;
  CHECK_REFUSED(gbt_quantile_resource_stats(resource, 0, &stats, error), GBT_OUT_OF_MEMORY);
  CHECK_REFUSED(gbt_quantile_resource_flush(resource, 2, nullptr, error), GBT_OUT_OF_MEMORY);
  CHECK_REFUSED(
      gbt_quantile_resource_get_bucket_boundaries(resource, outputs.bucketizer.out(), error),
      GBT_OUT_OF_MEMORY, "can only be destroyed");
  CHECK_FALSE(gbt_quantile_resource_is_ready(resource));
  return true;
}

void FailEachAllocation(const Bytes& before, Outcome outcome, const Attempt& attempt) {
  const Resource reference = Load(before);
  Outputs expected;
  REQUIRE_OK(attempt(reference, expected, error));
  const Bytes after = Save(reference);

  int refusals = 0;
  const auto fails = [&](int64_t first, int64_t last) {
    CAPTURE(first);
    const Resource resource = Load(before);
    Outputs outputs;
    gbt_error error{};
    gbt_status status = GBT_INTERNAL;
    const bool failed =
        heap.Fail(first, last, [&] { status = attempt(resource, outputs, &error); });
    if (status == GBT_OK) {
      REQUIRE((Save(resource) == after && outputs.Contents() == expected.Contents()));
      return failed;
    }
    ++refusals;
    REQUIRE(Mismatch(status, error, GBT_OUT_OF_MEMORY, {"out of memory"}) == "");
    REQUIRE((failed && outputs.Contents() == Outputs().Contents()));
    REQUIRE(((outcome == kUnchangedOrClosed && IsClosed(resource)) || Save(resource) == before));
    return true;
  };
  fails(0, 0);  // The test framework keeps what it allocates on first use.
  const int64_t live_bytes = heap.live_bytes;
  for (int64_t first = 0; fails(first, first) && fails(first, INT64_MAX); ++first) {
  }
  CHECK(refusals > 0);
  // A helper thread may hold a finished job a moment longer.
  CHECK(Eventually([&] { return heap.live_bytes <= live_bytes; }));
}

// Declares `resource`, `made` and `error` for the call.
#define FAIL_EACH_ALLOCATION(before, outcome, ...)                                            \
  do {                                                                                        \
    INFO(#__VA_ARGS__);                                                                       \
    FailEachAllocation(                                                                       \
        before, outcome,                                                                      \
        [&]([[maybe_unused]] gbt_quantile_resource* resource, [[maybe_unused]] Outputs& made, \
            gbt_error* error) { return __VA_ARGS__; });                                       \
  } while (false)

struct States {
  const Samples samples = SmallSamples();
  const Bytes& sketch = samples.at("sketch");
  const Bytes empty = Save(Create(MixedRows::kFeatures));
  const Bytes empty_exact = Save(Create(MixedRows::kFeatures, {.exact = true}));
  const MixedRows rows{0, kSampleRows};
  const MixedRows few_rows{0, 40};
  const gbt_batch batch = rows.batch();
  const gbt_batch few = few_rows.batch();
  const SparseRows sparse_rows{few_rows};
  const gbt_batch sparse = sparse_rows.batch();
};

TEST_CASE_FIXTURE(States, "making, saving and loading") {
  const gbt_quantile_options options = {.feature_names = MixedRows::kNames.data()};
  FAIL_EACH_ALLOCATION(empty, kUnchanged,
                       gbt_quantile_resource_create(4, &options, made.resource.out(), error));
  for (const Bytes& state : {sketch, samples.at("exact_in_second_pass")}) {
    FAIL_EACH_ALLOCATION(state, kUnchanged,
                         gbt_quantile_resource_save(resource, &made.buffer, error));
    FAIL_EACH_ALLOCATION(state, kUnchanged,
                         gbt_quantile_resource_clone(resource, made.resource.out(), error));
    FAIL_EACH_ALLOCATION(state, kUnchanged, gbt_quantile_resource_reset(resource, error));
    FAIL_EACH_ALLOCATION(
        empty, kUnchanged,
        gbt_quantile_resource_load(state.data(), std::ssize(state), made.resource.out(), error));
  }
  const Bytes& saved = samples.at("bucketizer");
  FAIL_EACH_ALLOCATION(
      empty, kUnchanged,
      gbt_bucketizer_load(saved.data(), std::ssize(saved), made.bucketizer.out(), error));
  const Bucketizer bucketizer = Snapshot(Load(sketch));
  FAIL_EACH_ALLOCATION(empty, kUnchanged, gbt_bucketizer_save(bucketizer, &made.buffer, error));
  FAIL_EACH_ALLOCATION(empty, kUnchanged,
                       gbt_bucketizer_clone(bucketizer, made.bucketizer.out(), error));
  const gbt_feature_spec spec = {.name = "day", .dtype = TENSOR_INT64, .unit = GBT_UNIT_DATE_DAYS};
  const gbt_quantile_options stated = {.specs = &spec, .num_specs = 1};
  FAIL_EACH_ALLOCATION(empty, kUnchanged,
                       gbt_quantile_resource_create(1, &stated, made.resource.out(), error));
}

TEST_CASE_FIXTURE(States, "adding") {
  for (const Bytes& state : {sketch, samples.at("exact_in_second_pass")}) {
    const Resource other = Load(state);
    FAIL_EACH_ALLOCATION(state, kUnchangedOrClosed,
                         gbt_quantile_resource_add(resource, &batch, error));
    FAIL_EACH_ALLOCATION(state, kUnchanged, gbt_quantile_resource_merge(resource, other, error));
    FAIL_EACH_ALLOCATION(
        state, kUnchanged,
        AddAll(
            resource, [&, left = 2]() mutable { return left-- > 0 ? few : gbt_batch{}; }, error));
  }
  RecordBatch arrow(few_rows.prices.size());
  for (const char* name : MixedRows::kNames) arrow.Add(name, "f", few_rows.prices);
  for (const Bytes& state : {empty, empty_exact}) {
    for (const gbt_batch* form : {&sparse, arrow.batch()}) {
      FAIL_EACH_ALLOCATION(state, kUnchangedOrClosed,
                           gbt_quantile_resource_add(resource, form, error));
    }
  }
}

gbt_status Transact(gbt_quantile_resource* resource, const gbt_batch& batch, gbt_error* error) {
  Transaction transaction;
  gbt_status status = gbt_quantile_resource_begin(resource, transaction.out(), error);
  if (status == GBT_OK) status = gbt_transaction_add(transaction, &batch, error);
  return status == GBT_OK ? gbt_transaction_commit(transaction, error) : status;
}

TEST_CASE_FIXTURE(States, "transactions, of rows that can wait and of more") {
  for (const Bytes& state :
       {sketch, samples.at("exact_in_first_pass"), samples.at("exact_in_second_pass")}) {
    for (const gbt_batch& given : {few, batch}) {
      FAIL_EACH_ALLOCATION(state, kUnchanged, Transact(resource, given, error));
    }
  }
}

TEST_CASE_FIXTURE(States, "a commit or a merge that changes types and brings names") {
  RecordBatch arrow(few_rows.masses.size());
  for (const char* name : MixedRows::kNames) arrow.Add(name, "g", few_rows.masses);
  for (const bool exact : {false, true}) {
    const Resource integers = Create(4, {.exact = exact});
    const Resource floats = Clone(integers);
    Add(floats, *arrow.batch());
    Add(integers, MatrixOf(std::array<int64_t, 4>{1, 2, 3, 4}, 4));
    const std::vector lists(4, VectorOf(few_rows.times));
    Call(gbt_quantile_resource_deserialize, integers, lists.data(), 4, GBT_UPPER_EDGE);
    FAIL_EACH_ALLOCATION(Save(integers), kUnchanged, Transact(resource, *arrow.batch(), error));
    FAIL_EACH_ALLOCATION(Save(integers), kUnchanged,
                         gbt_quantile_resource_merge(resource, floats, error));
  }
}

TEST_CASE_FIXTURE(States, "a table with categories and rules") {
  const Table table = TableOf(few_rows, 30);
  const gbt_quantile_options options = TableOptions();
  FAIL_EACH_ALLOCATION(
      empty, kUnchanged,
      gbt_bucketizer_fit(&table, 4, &options, nullptr, made.bucketizer.out(), error));
  const std::array<int64_t, 2> features = {3, 0};
  const std::array names = {"hub", "code"};
  for (const Bytes& state : {samples.at("table"), samples.at("exact_table")}) {
    const Resource other = Load(state);
    Add(other, table);
    FailEachAllocation(state, kUnchanged, [&](auto* resource, Outputs&, gbt_error* error) {
      RepeatingStream stream(table, 2);
      const gbt_status status =
          gbt_quantile_resource_add_arrow_stream(resource, &stream, nullptr, error);
      return stream.lent() == 0 ? status : gbt_status{GBT_INTERNAL};
    });
    FAIL_EACH_ALLOCATION(state, kUnchangedOrClosed,
                         gbt_quantile_resource_add(resource, &table, error));
    FAIL_EACH_ALLOCATION(state, kUnchangedOrClosed,
                         gbt_quantile_resource_flush(resource, 5, nullptr, error));
    FAIL_EACH_ALLOCATION(state, kUnchanged, Transact(resource, table, error));
    FAIL_EACH_ALLOCATION(state, kUnchanged, gbt_quantile_resource_merge(resource, other, error));
    FAIL_EACH_ALLOCATION(state, kUnchanged,
                         gbt_quantile_resource_save(resource, &made.buffer, error));
    FAIL_EACH_ALLOCATION(
        empty, kUnchanged,
        gbt_quantile_resource_load(state.data(), std::ssize(state), made.resource.out(), error));
    FAIL_EACH_ALLOCATION(
        state, kUnchanged,
        gbt_quantile_resource_select(resource, features.data(), 2, made.resource.out(), error));
    FAIL_EACH_ALLOCATION(
        state, kUnchanged,
        gbt_quantile_resource_select_named(resource, names.data(), 2, made.resource.out(), error));
  }

  FAIL_EACH_ALLOCATION(samples.at("exact_table_in_second_pass"), kUnchangedOrClosed,
                       gbt_quantile_resource_flush(resource, 4, nullptr, error));
  for (const char* name : {"table_bucketizer", "given_bucketizer"}) {
    const Bytes& saved = samples.at(name);
    FAIL_EACH_ALLOCATION(
        empty, kUnchanged,
        gbt_bucketizer_load(saved.data(), std::ssize(saved), made.bucketizer.out(), error));
  }
  const tensor_view no_list{};
  const gbt_bucketizer_options given = {.specs = &options.specs[2], .num_specs = 1};
  FAIL_EACH_ALLOCATION(empty, kUnchanged,
                       gbt_bucketizer_create(&no_list, 1, &given, made.bucketizer.out(), error));

  const Bucketizer bucketizer = LoadBucketizer(samples.at("table_bucketizer"));
  FAIL_EACH_ALLOCATION(empty, kUnchanged,
                       gbt_bucketizer_describe(bucketizer, 0, &made.buffer, error));
  const Bucketizer long_labels = LoadBucketizer(samples.at("bucketizer"));
  gbt_bucket bucket;
  FAIL_EACH_ALLOCATION(empty, kUnchanged,
                       gbt_bucketizer_view_bucket(long_labels, 2, 1, &bucket, error));
  const IdList expected = Ids(bucketizer, table);
  IdList ids = expected;
  const tensor_view output = MatrixOf(ids, options.num_specs);
  FailEachAllocation(empty, kUnchanged, [&](auto*, Outputs&, gbt_error* error) {
    std::ranges::fill(ids, -1);
    const gbt_status status = gbt_bucketizer_bucketize(bucketizer, &table, &output, nullptr, error);
    return status == GBT_OK && ids != expected ? gbt_status{GBT_INTERNAL} : status;
  });
}

TEST_CASE("rows that bring a finer tick, and make a feature categorical") {
  const Table later{{"t", std::vector<int64_t>{1500}, GBT_UNIT_LOCAL_MILLIS}, {"s", Texts{"a"}}};
  for (const bool exact : {false, true}) {
    const std::array names = {"t", "s"};
    const Resource coarse = Create(2, {.exact = exact, .feature_names = names.data()});
    const Resource fine = Clone(coarse);
    Table early{{"t", std::vector<int64_t>{1, 2}, GBT_UNIT_LOCAL_SECONDS}};
    early.absent_features_are_missing = true;
    Add(coarse, early);
    Add(fine, later);
    FAIL_EACH_ALLOCATION(Save(coarse), kUnchangedOrClosed,
                         gbt_quantile_resource_add(resource, &later, error));
    FAIL_EACH_ALLOCATION(Save(coarse), kUnchanged, Transact(resource, later, error));
    FAIL_EACH_ALLOCATION(Save(coarse), kUnchanged,
                         gbt_quantile_resource_merge(resource, fine, error));
  }
}

TEST_CASE_FIXTURE(States, "adding on several threads") {
  const MixedRows many(0, 17'000);
  const gbt_batch large = many.batch();
  FAIL_EACH_ALLOCATION(sketch, kUnchangedOrClosed,
                       gbt_quantile_resource_add(resource, &large, error));
}

TEST_CASE_FIXTURE(States, "summaries") {
  const Summaries summaries = Summarize(few);
  FAIL_EACH_ALLOCATION(empty, kUnchanged,
                       gbt_make_quantile_summaries(&few, nullptr, made.summaries.out(), error));
  FAIL_EACH_ALLOCATION(
      sketch, kUnchanged,
      gbt_quantile_resource_flush_summaries(resource, made.summaries.out(), error));
  FAIL_EACH_ALLOCATION(
      sketch, kUnchanged,
      gbt_quantile_resource_add_summaries(resource, ViewOf(summaries).data(), 4, error));
}

TEST_CASE_FIXTURE(States, "boundaries") {
  const gbt_flush_options reset = {.reset_streams = true};
  for (const Bytes& state : {sketch, samples.at("exact_in_first_pass")}) {
    FAIL_EACH_ALLOCATION(state, kUnchangedOrClosed,
                         gbt_quantile_resource_flush(resource, 5, &reset, error));
    FAIL_EACH_ALLOCATION(state, kUnchanged,
                         gbt_quantile_resource_fit(resource, &few, 5, nullptr, error));
    FAIL_EACH_ALLOCATION(state, kUnchanged,
                         gbt_quantile_resource_fit_bucketizer(resource, &few, 5, &reset,
                                                              made.bucketizer.out(), error));
  }
  FAIL_EACH_ALLOCATION(empty, kUnchanged,
                       gbt_bucketizer_fit(&few, 5, nullptr, nullptr, made.bucketizer.out(), error));
  const std::vector lists(4, VectorOf(few_rows.times));
  FAIL_EACH_ALLOCATION(
      sketch, kUnchanged,
      gbt_quantile_resource_deserialize(resource, lists.data(), 4, GBT_LOWER_EDGE, error));
  FAIL_EACH_ALLOCATION(
      empty, kUnchanged,
      gbt_bucketizer_create(lists.data(), 4, nullptr, made.bucketizer.out(), error));
  FAIL_EACH_ALLOCATION(
      sketch, kUnchanged,
      gbt_quantile_resource_get_bucket_boundaries(resource, made.bucketizer.out(), error));
}

TEST_CASE_FIXTURE(States, "queries and ids") {
  gbt_feature_stats stats;
  FAIL_EACH_ALLOCATION(sketch, kUnchanged, gbt_quantile_resource_stats(resource, 0, &stats, error));
  double number = 0.5;
  gbt_value value;
  FAIL_EACH_ALLOCATION(sketch, kUnchanged,
                       gbt_quantile_resource_quantiles(resource, 0, &number, 1, &value, error));
  const tensor_view point = VectorOf(std::span(rows.masses).first(1));
  FAIL_EACH_ALLOCATION(sketch, kUnchanged,
                       gbt_quantile_resource_ranks(resource, 0, &point, &number, error));

  std::vector<int32_t> ids(160);
  const tensor_view output = MatrixOf(ids, 4);
  for (const gbt_batch& form : {few, sparse}) {
    const std::vector<int32_t> expected = IdsOf(Load(sketch), form, 40);
    FailEachAllocation(sketch, kUnchanged, [&](auto* resource, Outputs&, gbt_error* error) {
      std::ranges::fill(ids, -1);
      const gbt_status status = gbt_quantile_resource_bucketize(resource, &form, &output, error);
      return status == GBT_OK && ids != expected ? gbt_status{GBT_INTERNAL} : status;
    });
  }
}

TEST_CASE_FIXTURE(States, "sparse ids") {
  const Bucketizer bucketizer = Snapshot(Load(sketch));
  IdList ids(80 + MixedRows::kFeatures);
  const tensor_view stored = VectorOf(std::span(ids).first(80));
  const tensor_view absent = VectorOf(std::span(ids).last(MixedRows::kFeatures));
  Call(gbt_bucketizer_bucketize_sparse, bucketizer, sparse.sparse, &stored, &absent, nullptr);
  const IdList expected = ids;
  FailEachAllocation(empty, kUnchanged, [&](auto*, Outputs&, gbt_error* error) {
    std::ranges::fill(ids, -1);
    const gbt_status status = gbt_bucketizer_bucketize_sparse(bucketizer, sparse.sparse, &stored,
                                                              &absent, nullptr, error);
    return status == GBT_OK && ids != expected ? gbt_status{GBT_INTERNAL} : status;
  });
}

// tests/unit/variable_test.cc has the reads and writes.
TEST_CASE_FIXTURE(States, "making and sharing a variable") {
  FailEachAllocation(empty, kUnchanged, [](auto*, Outputs& made, gbt_error* error) {
    const std::array<int64_t, 2> shape = {8, 8};
    const double seven = 7;
    const tensor_view value = tensor_view_scalar(&seven, TENSOR_FLOAT64);
    const tensor_copy_options fill = {.broadcast = true};
    const tensor_slice all{};
    tensor_view result;
    Call(tensor_view_contiguous, made.numbers.data(), TENSOR_FLOAT64, 2, shape.data(), &result);
    Variable variable;
    gbt_status status =
        tensor_variable_create(TENSOR_FLOAT64, 2, shape.data(), variable.out(), error);
    if (status != GBT_OK) return status;
    Call(tensor_strided_slice_assign, variable, &all, &value, &fill);
    return tensor_strided_slice(variable, &all, &result, nullptr, error);
  });
#ifdef WITH_DLPACK
  Variable variable;
  Call(tensor_variable_create, TENSOR_INT8, 0, nullptr, variable.out());
  const auto share =
      [&]<class Tensor>(gbt_status (*to_dlpack)(const tensor_variable*, Tensor**, gbt_error*)) {
        FailEachAllocation(empty, kUnchanged, [&](auto*, Outputs&, gbt_error* error) {
          Tensor* tensor = nullptr;
          gbt_status status = to_dlpack(variable, &tensor, error);
          if (status != GBT_OK) return status;
          tensor_view view;
          status = tensor_view_from_dlpack(&tensor->dl_tensor, &view, error);
          tensor->deleter(tensor);
          return status;
        });
      };
  share(tensor_variable_to_dlpack);
  share(tensor_variable_to_dlpack_unversioned);
#endif
}

TEST_CASE_FIXTURE(States, "exports") {
  const Bucketizer bucketizer = LoadBucketizer(samples.at("table_bucketizer"));
  for (const auto write : {gbt_bucketizer_to_json, gbt_bucketizer_to_lightgbm_bins,
                           gbt_bucketizer_to_catboost_borders}) {
    FAIL_EACH_ALLOCATION(empty, kUnchanged, write(bucketizer, &made.buffer, error));
  }
  for (int64_t i = 0; i < gbt_bucketizer_num_features(bucketizer); ++i) {
    FAIL_EACH_ALLOCATION(
        empty, kUnchanged,
        gbt_bucketizer_to_sql(bucketizer, i, GBT_SQL_DUCKDB, nullptr, &made.buffer, error));
  }
}

TEST_CASE_FIXTURE(States, "drift") {
  for (const auto& [state, later] :
       {std::pair(sketch, Table(few, 40)), std::pair(samples.at("table"), TableOf(few_rows, 30))}) {
    const Resource baseline = Load(state);
    Add(baseline, later);
    const Bucketizer bucketizer = Snapshot(baseline);
    const int64_t buckets = BucketsOf(bucketizer).num_buckets;
    REQUIRE(buckets <= std::ssize(Outputs().numbers));
    gbt_weights_apart apart;
    FAIL_EACH_ALLOCATION(state, kUnchanged,
                         gbt_quantile_resource_bucket_weights(
                             resource, bucketizer, 0, made.numbers.data(), buckets, &apart, error));
    std::vector<gbt_drift> drifts(gbt_quantile_resource_num_features(baseline));
    FailEachAllocation(state, kUnchanged, [&](auto* resource, Outputs& made, gbt_error* error) {
      std::ranges::fill(drifts, gbt_drift{});
      const gbt_status status = gbt_quantile_resource_compare(
          resource, baseline, nullptr, drifts.data(), std::ssize(drifts), error);
      std::ranges::transform(drifts, made.numbers.begin(),
                             [](const gbt_drift& drift) { return drift.ks + drift.psi; });
      return status;
    });
  }
}

}  // namespace
}  // namespace gbt::test
