// What is particular to sparse matrices: absent weight, size, threads and refusals.
#include <functional>
#include <numeric>

#include "core/table/absent_weights.h"
#include "tests/unit/forms_support.h"

namespace gbt::test {
namespace {

// [[1, ., 2], [., ., .], [., 3, 4]]
Sparse<float> Small() { return {GBT_CSR, 3, 3, {0, 2, 2, 4}, {0, 2, 1, 2}, {1, 2, 3, 4}}; }

double RankOfZero(const gbt_quantile_resource* resource) {
  const std::vector<double> zero = {0};
  const tensor_view view = VectorOf(zero);
  double rank = NAN;
  REQUIRE_OK(gbt_quantile_resource_ranks(resource, 0, &view, &rank, error));
  return rank;
}

TEST_CASE("heavy stored rows do not wipe out the weight of light absent ones") {
  for (const auto& [heavy, light] : {std::pair(1e6, 1e-6), {1e300, 1e-300}, {1e15, 5e-324}}) {
    Sparse<float> sparse{
        GBT_CSC, 1000, 1, {0, 999}, std::vector<int32_t>(999), std::vector<float>(999, 1)};
    std::iota(sparse.indices.begin(), sparse.indices.end(), 1);
    std::vector<double> weights = {light};
    while (weights.size() < 1000) weights.push_back(heavy / static_cast<double>(weights.size()));
    const tensor_view view = VectorOf(weights);
    const Resource resource = Create(1);
    Add(resource, BatchOf(sparse.View(), &view));
    CHECK_EQ(RankOfZero(resource), light);
    CHECK_EQ(Stats(resource, 0).min.as.real, 0);
  }
}

TEST_CASE("absent rows that weigh nothing leave no zero") {
  const Sparse<float> sparse{GBT_CSC, 4, 1, {0, 3}, {3, 0, 1}, {5, 6, 7}};
  const std::vector<double> weights = {0.1, 0.2, 0, 0.3};
  const tensor_view view = VectorOf(weights);
  const Resource resource = Create(1);
  Add(resource, BatchOf(sparse.View(), &view));
  CHECK_EQ(Stats(resource, 0).min.as.real, 5);
  CHECK_EQ(Stats(resource, 0).rows, 4);
}

TEST_CASE("the terms of an absent weight add up exactly") {
  // These weights are whole multiples of 2^-60, so 128-bit integers are an oracle.
  __extension__ using Exact = unsigned __int128;
  const auto exact = [](double weight) { return static_cast<Exact>(std::ldexp(weight, 60)); };
  std::mt19937_64 random(3);
  std::vector<double> weights(5000);
  std::vector<double> stored;
  Exact expected = 0;
  for (double& weight : weights) {
    weight = std::ldexp(static_cast<double>(random() >> 11), static_cast<int>(random() % 60) - 60);
    if (random() % 2 == 0) {
      stored.push_back(weight);
    } else {
      expected += exact(weight);
    }
  }
  const tensor_view view = VectorOf(weights);
  const Schema schema(1);
  AbsentWeights absent{Table(BatchOf(view, &view), schema, Purpose::kFirstPass)};
  absent.Remove(0, stored);
  std::vector<double> terms;
  absent.Terms(0, std::ssize(weights) - std::ssize(stored), terms);
  for (const double term : terms) expected -= exact(term);
  CHECK((expected == 0));
}

TEST_CASE("rounding in the weight of the zeros is certified, and only then") {
  const Sparse<float> sparse{GBT_CSC, 2, 1, {0, 0}, {}, {}};
  const std::vector<double> weights = {1, 0x1p-60};
  const tensor_view view = VectorOf(weights);
  for (const int unweighted_batches : {0, 2}) {
    const Resource resource = Create(1);
    for (int i = 0; i < unweighted_batches; ++i) Add(resource, BatchOf(sparse.View()));
    CHECK_EQ(Stats(resource, 0).certified_error, 0);
    Add(resource, BatchOf(sparse.View(), &view));
    CHECK_GE(Stats(resource, 0).certified_error, 0x1p-60);
    CHECK_LE(Stats(resource, 0).certified_error, 1e-14);
  }
}

TEST_CASE("time goes with the entries, not the rows") {
  constexpr int64_t kRows = 1'000'000'000'000;
  const Sparse<uint64_t, int64_t> sparse{GBT_CSC,           kRows, 2, {0, 3, 3}, {kRows - 1, 0, 7},
                                         {UINT64_MAX, 0, 5}};
  const double half = 0.5;
  const tensor_view weight = tensor_view_scalar(&half, TENSOR_FLOAT64);
  const Resource resource = Create(2);
  Add(resource, BatchOf(sparse.View(), &weight));
  CHECK_EQ(RankOfZero(resource), (kRows - 2) / 2);
  CHECK_EQ(Stats(resource, 0).max.as.uint64, UINT64_MAX);
  CHECK_EQ(Stats(resource, 1).total_weight, kRows / 2);
}

TEST_CASE("many small batches keep the guarantee") {
  std::mt19937 random(5);
  std::normal_distribution<double> normal;
  for (const double density : {0.3, 0.999}) {
    const Resource resource = Create(1, {.epsilon = 0.01});
    std::vector<double> values;
    std::vector<double> weights;
    for (int batch = 0; batch < 3000; ++batch) {
      Sparse<double> sparse{GBT_CSR, 10, 1, {0}, {}, {}};
      for (int row = 0; row < 10; ++row) {
        values.push_back(std::bernoulli_distribution(density)(random) ? normal(random) : 0);
        weights.push_back(std::exp(3 * normal(random)));
        if (values.back() != 0) sparse.values.push_back(values.back());
        sparse.offsets.push_back(static_cast<int32_t>(sparse.values.size()));
      }
      sparse.indices.resize(sparse.values.size());
      const tensor_view view = VectorOf(std::span(weights).last(10));
      Add(resource, BatchOf(sparse.View(), &view));
    }
    CheckAgainstRows(resource, 0, values, weights);
  }
}

TEST_CASE("a matrix of several bands gives the dense ids, and the same bytes on any threads") {
  constexpr int64_t kRows = 150'000;
  constexpr int64_t kFeatures = 32;
  std::mt19937 random(9);
  Sparse<int16_t> sparse{GBT_CSR, kRows, kFeatures, {0}, {}, {}};
  std::vector<int16_t> dense(kRows * kFeatures);
  std::vector<float> weights;
  for (int64_t row = 0; row < kRows; ++row) {
    for (int32_t feature = 0; feature < kFeatures; ++feature) {
      if (random() % 2 == 0) continue;
      sparse.indices.push_back(feature);
      sparse.values.push_back(dense[row * kFeatures + feature] = static_cast<int16_t>(random()));
    }
    sparse.offsets.push_back(static_cast<int32_t>(sparse.values.size()));
    weights.push_back(1 / static_cast<float>(1 + random() % 1000));
  }
  const gbt_sparse_matrix matrix = sparse.View();
  const tensor_view view = VectorOf(weights);
  const Resource alone = Create(kFeatures, {.max_threads = 1});
  const Resource together = Create(kFeatures);
  Add(alone, BatchOf(matrix, &view));
  Add(together, BatchOf(matrix, &view));
  CHECK(Save(alone) == Save(together));
  std::vector<double> last;
  for (int64_t row = 1; row <= kRows; ++row) last.push_back(dense[row * kFeatures - 1]);
  CheckAgainstRows(together, kFeatures - 1, last, {weights.begin(), weights.end()});

  const Bucketizer bucketizer = Flushed(together, 255);
  const auto expected = Ids(bucketizer, MatrixOf(dense, kFeatures));
  CHECK(Ids(bucketizer, BatchOf(matrix), kRows) == expected);
  std::vector<int32_t> stored(sparse.values.size());
  std::vector<int32_t> absent(kFeatures);
  const tensor_view stored_view = VectorOf(stored);
  const tensor_view absent_view = VectorOf(absent);
  REQUIRE_OK(gbt_bucketizer_bucketize_sparse(bucketizer, &matrix, &stored_view, &absent_view,
                                             nullptr, error));
  int64_t wrong = 0;
  for (int64_t row = 0; row < kRows; ++row) {
    for (int32_t entry = sparse.offsets[row]; entry < sparse.offsets[row + 1]; ++entry) {
      wrong += stored[entry] != expected[row * kFeatures + sparse.indices[entry]] ? 1 : 0;
    }
  }
  CHECK_EQ(wrong, 0);
}

TEST_CASE("strided arrays, and values of another type than the boundaries") {
  const std::vector<float> edges = {-0.5, 20.5, 1000};
  for (const int64_t rows : {4, 200}) {
    // Each array is read backwards. Entry i is the value i, in row 2 i.
    const std::vector<int64_t> offsets = {rows / 2, 0};
    std::vector<int32_t> indices;
    std::vector<int64_t> values;
    std::vector<int32_t> expected(rows, 1);
    for (int64_t i = rows / 2 - 1; i >= 0; --i) {
      indices.push_back(static_cast<int32_t>(2 * i));
      values.push_back(i);
      expected[2 * i] = i > 20 ? 2 : 1;
    }
    const auto backwards = [](const auto& items) {
      tensor_view view = VectorOf(items);
      view.data = const_cast<void*>(static_cast<const void*>(&items.back()));
      view.strides[0] = -1;
      return view;
    };
    const gbt_sparse_matrix matrix{
        GBT_CSC, false, rows, 1, backwards(offsets), backwards(indices), backwards(values), {}};
    CHECK(Ids(CreateBucketizer({VectorOf(edges)}), BatchOf(matrix), rows) == expected);
  }
}

TEST_CASE("a matrix may have no rows") {
  for (const Sparse<float>& sparse :
       {Sparse<float>{GBT_CSR, 0, 1, {0}, {}, {}}, Sparse<float>{GBT_CSC, 0, 1, {0, 0}, {}, {}}}) {
    const Resource resource = Create(1);
    Add(resource, BatchOf(sparse.View()));
    CHECK_EQ(Stats(resource, 0).rows, 0);
    CHECK(Ids(CreateBucketizer({VectorOf(sparse.values)}), BatchOf(sparse.View()), 0).empty());
  }
}

TEST_CASE("a malformed matrix is refused before anything changes") {
  const Resource resource = Create(3);
  Add(resource, BatchOf(Small().View()));
  const Bucketizer bucketizer = Flushed(resource, 4);
  const auto before = Save(resource);
  const std::vector<uint8_t> untouched(7, 99);
  const auto check_view = [&](const gbt_sparse_matrix& matrix, gbt_status code, const char* text) {
    const gbt_batch batch = BatchOf(matrix);
    CHECK_REFUSED(gbt_quantile_resource_add(resource, &batch, error), code, text);
    std::vector<uint8_t> ids = untouched;
    const tensor_view stored = VectorOf(std::span(ids).first(4));
    const tensor_view absent = VectorOf(std::span(ids).last(3));
    CHECK_REFUSED(
        gbt_bucketizer_bucketize_sparse(bucketizer, &matrix, &stored, &absent, nullptr, error),
        code, text);
    CHECK(Save(resource) == before);
    CHECK(ids == untouched);
  };
  const auto check = [&](const std::function<void(Sparse<float>&)>& damage, gbt_status code,
                         const char* text) {
    Sparse<float> sparse = Small();
    damage(sparse);
    check_view(sparse.View(), code, text);
  };
  constexpr gbt_status kInvalid = GBT_INVALID_ARGUMENT;
  check([](auto& s) { s.layout = 2; }, kInvalid, "layout 2");
  check([](auto& s) { s.rows = -1; }, kInvalid, "num_rows");
  check([](auto& s) { s.rows = INT64_MAX; }, GBT_SHAPE_MISMATCH, "offsets has 4");
  check([](auto& s) { s.features = 0; }, kInvalid, "num_columns is 0");
  check([](auto& s) { s.features = 4; }, GBT_SHAPE_MISMATCH, "4 features");
  check([](auto& s) { s.features = GBT_MAX_FEATURES + 1; }, GBT_LIMIT_EXCEEDED, "num_columns");
  check([](auto& s) { s.indices.pop_back(); }, GBT_SHAPE_MISMATCH, "indices has 3");
  check([](auto& s) { s.offsets[0] = 1; }, kInvalid, "offsets[0] is 1");
  check([](auto& s) { s.offsets[1] = 9; }, kInvalid, "offsets[2] is 2");
  check([](auto& s) { s.offsets[3] = 3; }, kInvalid, "offsets[3] is 3");
  check([](auto& s) { s.indices[3] = 3; }, GBT_OUT_OF_RANGE, "row 2 the column 3");
  check([](auto& s) { s.indices[0] = -1; }, GBT_OUT_OF_RANGE, "row 0 the column -1");
  check([](auto& s) { s.indices[2] = 2; }, kInvalid, "row 2 the column 2 twice");
  check([](auto& s) { s.offsets = {0, 4, 4, 4}; }, kInvalid, "row 0 the column 2 twice");
  check([](auto& s) { s = {GBT_CSC, 1 << 30, 3, {0, 0, 4, 4}, {9, 5, 1, 9}, s.values}; }, kInvalid,
        "column 1 the row 9 twice");

  const Sparse<float> sparse = Small();
  gbt_sparse_matrix matrix = sparse.View();
  matrix.indices.dtype = TENSOR_UINT32;
  check_view(matrix, GBT_TYPE_MISMATCH, "indices must be int32 or int64");
  matrix = sparse.View();
  matrix.values.dtype = TENSOR_COMPLEX64;
  check_view(matrix, GBT_TYPE_MISMATCH, "values is complex64");
  matrix.reserved[0] = 1;
  check_view(matrix, kInvalid, "reserved");
}

TEST_CASE("sparse ids need the right size and type, and memory of their own") {
  const Sparse<float> sparse = Small();
  const gbt_sparse_matrix matrix = sparse.View();
  const tensor_view edges = VectorOf(sparse.values);
  const Bucketizer bucketizer =
      CreateBucketizer({edges, edges, edges}, {.has_missing_id = true, .missing_id = -1});
  std::vector<int32_t> ids(7);
  const tensor_view four = VectorOf(std::span(ids).first(4));
  const tensor_view three = VectorOf(std::span(ids).last(3));
  const auto check = [&](tensor_view stored, tensor_view absent, gbt_status code,
                         const char* text) {
    CHECK_REFUSED(
        gbt_bucketizer_bucketize_sparse(bucketizer, &matrix, &stored, &absent, nullptr, error),
        code, text);
  };
  check(three, three, GBT_SHAPE_MISMATCH, "4 entries");
  check(four, four, GBT_SHAPE_MISMATCH, "3 features");
  check(four, tensor_view_vector(three.data, TENSOR_UINT8, 3), GBT_TYPE_MISMATCH, "absent_ids");
  check(matrix.indices, three, GBT_INVALID_ARGUMENT, "stored_ids overlaps matrix.indices");
  check(four, VectorOf(std::span(ids).first(3)), GBT_INVALID_ARGUMENT, "overlaps absent_ids");
}

}  // namespace
}  // namespace gbt::test
