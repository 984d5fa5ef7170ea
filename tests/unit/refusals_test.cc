// Each refusal's code and message, and that it changes nothing.
#include <cfloat>

#include "tests/unit/samples.h"

namespace gbt::test {
namespace {

using Floats = std::vector<float>;
using Doubles = std::vector<double>;

// A ready resource of two features, of which only the first is held exactly.
struct Fitted {
  Fitted() {
    Floats table = Sample<float>(kShuffled, 20'000);
    for (size_t i = 0; i < table.size(); i += 2) table[i] = i % 5;
    Add(resource, MatrixOf(table, 2));
    Flush(resource, 4);
    saved = Save(resource);
  }

  gbt_status TryAdd(const gbt_batch& batch, gbt_error* error) const {
    return gbt_quantile_resource_add(resource, &batch, error);
  }
  gbt_status TryWeights(const tensor_view& weights, gbt_error* error) const {
    return TryAdd(BatchOf(rows, &weights), error);
  }
  gbt_status TryFlush(int64_t buckets, const gbt_flush_options& options, gbt_error* error) const {
    return gbt_quantile_resource_flush(resource, buckets, &options, error);
  }
  gbt_status TryIds(const tensor_view& values, const tensor_view& ids, gbt_error* error) const {
    const gbt_batch batch = BatchOf(values);
    return gbt_quantile_resource_bucketize(resource, &batch, &ids, error);
  }

  Resource resource = Create(2, {.epsilon = 0.01});
  Bytes saved;
  // Three rows that would widen both features, were they taken.
  Doubles cells = {1, 2, 3, 4, 5, 6};
  tensor_view rows = MatrixOf(cells, 2);
};

#define CHECK_UNCHANGED(...)          \
  do {                                \
    CHECK_REFUSED(__VA_ARGS__);       \
    CHECK((Save(resource) == saved)); \
  } while (false)

TEST_CASE("create") {
  Resource made;
  const auto create = [&](int64_t features, gbt_quantile_options options, gbt_error* error) {
    return gbt_quantile_resource_create(features, &options, made.out(), error);
  };
  CHECK_REFUSED(create(0, {}, error), GBT_INVALID_ARGUMENT, "features", "0");
  CHECK_REFUSED(create(-3, {}, error), GBT_INVALID_ARGUMENT, "features", "-3");
  CHECK_REFUSED(create(GBT_MAX_FEATURES + 1, {}, error), GBT_LIMIT_EXCEEDED, "16777217");
  CHECK_REFUSED(create(1, {.epsilon = -0.5}, error), GBT_INVALID_ARGUMENT, "epsilon", "-0.5");
  CHECK_REFUSED(create(1, {.epsilon = 1}, error), GBT_INVALID_ARGUMENT, "epsilon is 1");
  CHECK_REFUSED(create(1, {.epsilon = NAN}, error), GBT_INVALID_ARGUMENT, "epsilon", "nan");
  CHECK_REFUSED(create(1, {.epsilon = 1e-9}, error), GBT_LIMIT_EXCEEDED, "epsilon", "1e-09");
  CHECK_REFUSED(create(1, {.max_buckets = -1}, error), GBT_INVALID_ARGUMENT, "max_buckets", "-1");
  CHECK_REFUSED(create(1, {.epsilon = 0.1, .max_buckets = -1}, error), GBT_INVALID_ARGUMENT,
                "max_buckets", "-1");
  CHECK_REFUSED(create(1, {.max_threads = -2}, error), GBT_INVALID_ARGUMENT, "max_threads", "-2");
  CHECK_REFUSED(create(1, {.reserved = {0, 1}}, error), GBT_INVALID_ARGUMENT, "reserved");
  const std::array<const char*, 2> names = {"age", "age"};
  CHECK_REFUSED(create(2, {.feature_names = names.data()}, error), GBT_INVALID_ARGUMENT, "age");
  CHECK(made.get() == nullptr);
  CHECK_REFUSED(gbt_quantile_resource_create(1, nullptr, nullptr, error), GBT_INVALID_ARGUMENT,
                "resource is NULL");
  CHECK(create(0, {}, nullptr) == GBT_INVALID_ARGUMENT);
}

TEST_CASE_FIXTURE(Fitted, "batches") {
  CHECK_UNCHANGED(gbt_quantile_resource_add(resource, nullptr, error), GBT_INVALID_ARGUMENT,
                  "batch is NULL");
  CHECK_UNCHANGED(TryAdd({}, error), GBT_INVALID_ARGUMENT, "exactly one");
  CHECK_UNCHANGED(TryAdd({.matrix = &rows, .columns = &rows, .num_columns = 1}, error),
                  GBT_INVALID_ARGUMENT, "exactly one");
  CHECK_UNCHANGED(TryAdd(BatchOf(MatrixOf(cells, 3)), error), GBT_SHAPE_MISMATCH, "3 features",
                  "2");
  const tensor_view flat = VectorOf(cells);
  CHECK_UNCHANGED(TryAdd({.matrix = &flat}, error), GBT_SHAPE_MISMATCH, "batch.matrix", "[6]");
  CHECK_UNCHANGED(TryAdd(BatchOf(tensor_view_matrix(cells.data(), TENSOR_COMPLEX64, 3, 2)), error),
                  GBT_TYPE_MISMATCH, "complex64");
  CHECK_UNCHANGED(TryAdd(BatchOf(tensor_view_matrix(nullptr, TENSOR_FLOAT32, 3, 2)), error),
                  GBT_INVALID_ARGUMENT, "batch.matrix", "NULL");

  std::array columns = {flat, tensor_view_vector(cells.data(), TENSOR_FLOAT64, 5)};
  const gbt_batch batch = {.columns = columns.data(), .num_columns = 2};
  CHECK_UNCHANGED(TryAdd(batch, error), GBT_SHAPE_MISMATCH, "columns[1]", "5", "6");
  const std::vector<int64_t> integers(6, INT64_MAX);
  columns[1] = VectorOf(integers);
  CHECK_UNCHANGED(TryAdd(batch, error), GBT_TYPE_MISMATCH, "feature 1",
                  "float64 cannot hold 9223372036854775807", "; int64 cannot hold -");
}

TEST_CASE_FIXTURE(Fitted, "weights") {
  for (const auto& bad : {std::pair{-3.0, "-3"}, {INFINITY, "inf"}, {NAN, "nan"}}) {
    const Doubles wide = {1, 1, bad.first};
    const Floats narrow(wide.begin(), wide.end());
    CHECK_UNCHANGED(TryWeights(VectorOf(wide), error), GBT_INVALID_ARGUMENT, "row 2", bad.second);
    CHECK_UNCHANGED(TryWeights(VectorOf(narrow), error), GBT_INVALID_ARGUMENT, "row 2", bad.second);
    CHECK_UNCHANGED(TryWeights(tensor_view_scalar(&bad.first, TENSOR_FLOAT64), error),
                    GBT_INVALID_ARGUMENT, "weight", bad.second);
  }
  CHECK_UNCHANGED(TryWeights(VectorOf(Floats{1, 1}), error), GBT_SHAPE_MISMATCH, "[2]", "3 rows");
  CHECK_UNCHANGED(TryWeights(tensor_view_vector(Floats(6).data(), TENSOR_COMPLEX64, 3), error),
                  GBT_TYPE_MISMATCH, "complex64");
  CHECK_UNCHANGED(TryWeights(VectorOf(Doubles(3, DBL_MAX)), error), GBT_LIMIT_EXCEEDED,
                  "overflows");

  // Found only at the end of a batch that is long enough for threads.
  const Floats table = Sample<float>(kDrifting, 600'000);
  Floats weights(300'000, 1);
  weights.back() = -1;
  rows = MatrixOf(table, 2);
  CHECK_UNCHANGED(TryWeights(VectorOf(weights), error), GBT_INVALID_ARGUMENT, "row 299999");
}

TEST_CASE("totals that overflow by merging") {
  for (const double weight : {1.0, 1e300}) {
    const Resource resource = Create();
    Add(resource, VectorOf(Floats{1}), VectorOf(Doubles{weight}));
    int doublings = 0;
    while (doublings < 64 && gbt_quantile_resource_merge(resource, resource, nullptr) == GBT_OK) {
      ++doublings;
    }
    const Bytes saved = Save(resource);
    CHECK_UNCHANGED(gbt_quantile_resource_merge(resource, resource, error), GBT_LIMIT_EXCEEDED,
                    weight == 1 ? "rows" : "weight", "overflows");
    const gbt_feature_stats stats = Stats(resource);
    CHECK(std::abs(stats.total_weight / std::ldexp(weight, doublings) - 1) <=
          stats.certified_error);
  }
}

TEST_CASE_FIXTURE(Fitted, "flush") {
  CHECK_UNCHANGED(TryFlush(0, {}, error), GBT_INVALID_ARGUMENT, "num_buckets is 0");
  CHECK_UNCHANGED(TryFlush(1, {.mode = GBT_CUT_QUANTILES}, error), GBT_INVALID_ARGUMENT,
                  "num_buckets is 1", "at least 2");
  CHECK_UNCHANGED(TryFlush(GBT_MAX_BUCKETS + 1, {}, error), GBT_LIMIT_EXCEEDED, "16777217");
  CHECK_UNCHANGED(TryFlush(4, {.mode = 7}, error), GBT_INVALID_ARGUMENT, "mode", "7");
  CHECK_UNCHANGED(TryFlush(101, {}, error), GBT_INVALID_ARGUMENT, "feature 1", "101 buckets");
  CHECK_UNCHANGED(TryFlush(200, {.reset_streams = true}, error), GBT_INVALID_ARGUMENT, "feature 1",
                  "epsilon", "0.005");
  const std::array<int64_t, 2> counts = {4, -1};
  CHECK_UNCHANGED(TryFlush(0, {.num_buckets_per_feature = counts.data()}, error),
                  GBT_INVALID_ARGUMENT, "num_buckets of feature 1", "-1");
  CHECK_UNCHANGED(TryFlush(4, {.num_buckets_per_feature = counts.data()}, error),
                  GBT_INVALID_ARGUMENT, "num_buckets is 4");
  const gbt_batch batch = BatchOf(rows);
  CHECK_UNCHANGED(gbt_quantile_resource_fit(resource, &batch, 0, nullptr, error),
                  GBT_INVALID_ARGUMENT, "num_buckets is 0");

  Flush(resource, 4, {.reset_streams = true});
  saved = Save(resource);
  CHECK_UNCHANGED(TryFlush(4, {}, error), GBT_FAILED_PRECONDITION, "empty");
  CHECK(Boundaries<float>(resource).size() == 4);
}

TEST_CASE_FIXTURE(Fitted, "calls that need boundaries or rows") {
  resource = Create(2);
  saved = Save(resource);
  Bucketizer snapshot;
  CHECK_UNCHANGED(gbt_quantile_resource_get_bucket_boundaries(resource, snapshot.out(), error),
                  GBT_FAILED_PRECONDITION, "flush", "deserialize");
  const Bytes ids(6);
  CHECK_UNCHANGED(TryIds(rows, MatrixOf(ids, 2), error), GBT_FAILED_PRECONDITION, "flush",
                  "deserialize");
  CHECK_UNCHANGED(TryFlush(4, {}, error), GBT_FAILED_PRECONDITION, "empty");
  const double half = 0.5;
  gbt_value median;
  CHECK_UNCHANGED(gbt_quantile_resource_quantiles(resource, 1, &half, 1, &median, error),
                  GBT_FAILED_PRECONDITION, "feature 1");
}

TEST_CASE_FIXTURE(Fitted, "lists of boundaries") {
  const auto refuses = [&](const Floats& second, gbt_rule rule, const char* cause) {
    const std::array lists = {VectorOf(cells), VectorOf(second)};
    CHECK_UNCHANGED(gbt_quantile_resource_deserialize(resource, lists.data(), 2, rule, error),
                    GBT_INVALID_ARGUMENT, cause);
    const gbt_bucketizer_options options = {.rule = rule};
    Bucketizer made;
    CHECK_REFUSED(gbt_bucketizer_create(lists.data(), 2, &options, made.out(), error),
                  GBT_INVALID_ARGUMENT, cause);
    CHECK(made.get() == nullptr);
  };
  refuses({1, NAN}, GBT_UPPER_EDGE, "feature 1 hold NaN at index 1");
  refuses({1, 3, 2}, GBT_LOWER_EDGE, "feature 1 decrease at index 2: 2 after 3");
  refuses({1}, 5, "rule 5");
  const tensor_view list = VectorOf(cells);
  CHECK_UNCHANGED(gbt_quantile_resource_deserialize(resource, &list, 1, GBT_UPPER_EDGE, error),
                  GBT_SHAPE_MISMATCH, "1 ", "2 features");
}

TEST_CASE_FIXTURE(Fitted, "outputs for ids") {
  const Bytes ids(6, 99);
  CHECK_UNCHANGED(TryIds(rows, MatrixOf(ids, 3), error), GBT_SHAPE_MISMATCH, "[2, 3]", "[3, 2]");
  CHECK_UNCHANGED(TryIds(MatrixOf(cells, 3), MatrixOf(ids, 3), error), GBT_SHAPE_MISMATCH,
                  "3 features");
  CHECK_UNCHANGED(TryIds(rows, tensor_view_matrix(ids.data(), TENSOR_INT8, 3, 2), error),
                  GBT_TYPE_MISMATCH, "ids", "is int8");
  CHECK_UNCHANGED(TryIds(rows, tensor_view_matrix(&cells[5], TENSOR_UINT8, 3, 2), error),
                  GBT_INVALID_ARGUMENT, "ids overlaps");
  tensor_view folded = MatrixOf(ids, 2);
  folded.strides[0] = 1;
  CHECK_UNCHANGED(TryIds(rows, folded, error), GBT_INVALID_ARGUMENT, "ids", "share memory");
  CHECK(ids == Bytes(6, 99));
  CHECK(cells == Doubles{1, 2, 3, 4, 5, 6});
}

TEST_CASE_TEMPLATE("an output too narrow for the missing id", Id, uint8_t, uint16_t) {
  constexpr int kTooLarge = std::numeric_limits<Id>::max() + 1;
  const Floats value = {0};
  const tensor_view column = VectorOf(value);
  const gbt_batch batch = BatchOf(column);
  const auto check = [&](int count, const gbt_bucketizer_options& options) {
    const std::vector<Id> ids = {99};
    const tensor_view output = MatrixOf(ids, 1);
    const Bucketizer bucketizer = CreateBucketizer({VectorOf(Floats(count))}, options);
    CHECK_REFUSED(gbt_bucketizer_bucketize(bucketizer, &batch, &output, nullptr, error),
                  GBT_TYPE_MISMATCH, tensor_dtype_name(kDtype<Id>), std::to_string(kTooLarge));
    CHECK(ids[0] == 99);
  };
  check(kTooLarge, {});
  check(kTooLarge - 1, {.rule = GBT_LOWER_EDGE});
  check(1, {.has_missing_id = true, .missing_id = kTooLarge});
  check(kTooLarge + 1, {.has_missing_id = true, .missing_id = 0});
}

TEST_CASE_FIXTURE(Fitted, "merges and queries") {
  CHECK_UNCHANGED(gbt_quantile_resource_merge(resource, Create(3, {.epsilon = 0.01}), error),
                  GBT_SHAPE_MISMATCH, "3", "2 features");
  CHECK_UNCHANGED(gbt_quantile_resource_merge(resource, Create(2, {.epsilon = 0.02}), error),
                  GBT_INVALID_ARGUMENT, "epsilon", "0.02", "0.01");
  CHECK_UNCHANGED(gbt_quantile_resource_merge(resource, nullptr, error), GBT_INVALID_ARGUMENT,
                  "other is NULL");
  gbt_feature_stats stats;
  gbt_feature_buckets buckets;
  CHECK_UNCHANGED(gbt_quantile_resource_stats(resource, 2, &stats, error), GBT_OUT_OF_RANGE,
                  "feature", "2");
  CHECK_UNCHANGED(gbt_bucketizer_view_feature(Snapshot(resource), -1, &buckets, error),
                  GBT_OUT_OF_RANGE, "feature", "-1");
  const Doubles fractions = {0.5, 1.5};
  std::array<gbt_value, 2> values{};
  CHECK_UNCHANGED(
      gbt_quantile_resource_quantiles(resource, 0, fractions.data(), 2, values.data(), error),
      GBT_INVALID_ARGUMENT, "fractions[1]", "1.5");
  CHECK(values[0].dtype == 0);
}

TEST_CASE_FIXTURE(Fitted, "inconsistent summaries") {
  const Floats good = {1, 1, 0, 1};
  const auto refuses = [&](const Floats& bad, const char* cause) {
    const std::array both = {SummaryOf(good), SummaryOf(bad)};
    CHECK_UNCHANGED(gbt_quantile_resource_add_summaries(resource, both.data(), 2, error),
                    GBT_INVALID_ARGUMENT, "summaries[1]", cause);
  };
  refuses({NAN, 1, 0, 1}, "NaN");
  refuses({2, 1, 0, 1, 1, 1, 1, 2}, "increasing");
  refuses({1, 1, 0, 1, 1, 1, 1, 2}, "increasing");
  refuses({1, -1, 0, 1}, "-1");
  refuses({1, 1, 0, INFINITY}, "inf");
  refuses({1, 5, 0, 1}, "entry 0");                            // Heavier than its ranks allow.
  refuses({1, 2, 0, 2, 2, 1, 1, 3}, "inconsistent at entry");  // Min ranks skip a weight.
  refuses({1, 1, 0, 1, 2, 1, 1, 9, 3, 1, 4, 5}, "inconsistent at entry");  // Max ranks fall.

  gbt_summary one = SummaryOf(good);
  CHECK_UNCHANGED(gbt_quantile_resource_add_summaries(resource, &one, 1, error), GBT_SHAPE_MISMATCH,
                  "1 summaries", "2 features");
  CHECK_REFUSED(gbt_summary_view_matrix(&rows, &one, error), GBT_SHAPE_MISMATCH, "[3, 2]",
                "[n, 4]");
}

TEST_CASE_FIXTURE(Fitted, "saved bytes") {
  Resource loaded;
  const auto load = [&](const Bytes& bytes, gbt_error* error) {
    return gbt_quantile_resource_load(bytes.data(), std::ssize(bytes), loaded.out(), error);
  };
  CHECK_REFUSED(load({}, error), GBT_CORRUPT_DATA, "cut short");
  CHECK_REFUSED(load({saved.begin(), saved.end() - 1}, error), GBT_CORRUPT_DATA, "cut short");
  CHECK_REFUSED(load(Bytes(99, 'x'), error), GBT_CORRUPT_DATA, "not saved by gbtkit");
  CHECK_REFUSED(load(Save(Snapshot(resource)), error), GBT_CORRUPT_DATA, "bucketizer", "resource");
  Bucketizer bucketizer;
  CHECK_REFUSED(gbt_bucketizer_load(saved.data(), std::ssize(saved), bucketizer.out(), error),
                GBT_CORRUPT_DATA, "bucketizer", "resource");
  saved[saved.size() / 2] ^= 1;
  CHECK_REFUSED(load(saved, error), GBT_CORRUPT_DATA, "checksum");
  saved.push_back(0);
  CHECK_REFUSED(load(saved, error), GBT_CORRUPT_DATA, "too long");
  CHECK(loaded.get() == nullptr);
}

}  // namespace
}  // namespace gbt::test
