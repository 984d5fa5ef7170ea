// The same table gives the same statistics, guarantee and ids in every form.
#include <array>
#include <numeric>

#include "tests/unit/forms_support.h"

namespace gbt::test {
namespace {

constexpr std::array kNames = {"full", "half", "rare", "empty", "ties", "holes"};
constexpr int64_t kFeatures = std::ssize(kNames);

// Row-major values, of which those that are not stored are all zero or all NaN.
struct Sample {
  Sample(int64_t row_count, bool missing, bool weighted)
      : rows(row_count), absent_is_missing(missing) {
    constexpr std::array<double, kFeatures> kDensity = {1, 0.5, 0.01, 0, 0.7, 0.6};
    std::normal_distribution<float> normal;
    std::uniform_real_distribution<double> uniform;
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t feature = 0; feature < kFeatures; ++feature) {
        float value = normal(random);
        if (feature == 4) value = std::round(value);  // With stored zeros of both signs.
        if (feature == 5 && uniform(random) < 0.3) value = NAN;
        stored.push_back(row % 7 != 6 && uniform(random) < kDensity[feature]);
        values.push_back(stored.back() ? value : missing ? NAN : 0);
      }
      if (weighted) weights.push_back(row % 5 == 4 ? 0 : std::pow(10, 12 * uniform(random) - 6));
    }
  }

  template <class Index>
  Sparse<float, Index> Compress(gbt_sparse_layout layout, bool shuffled) {
    Sparse<float, Index> sparse{layout, rows, kFeatures, {0}, {}, {}, absent_is_missing};
    std::vector<Index> order(layout == GBT_CSR ? kFeatures : rows);
    std::iota(order.begin(), order.end(), 0);
    for (int64_t line = 0; line < (layout == GBT_CSR ? rows : kFeatures); ++line) {
      if (shuffled) std::ranges::shuffle(order, random);
      for (const Index index : order) {
        const int64_t at = layout == GBT_CSR ? line * kFeatures + index : index * kFeatures + line;
        if (!stored[at]) continue;
        sparse.indices.push_back(index);
        sparse.values.push_back(values[at]);
      }
      sparse.offsets.push_back(static_cast<Index>(sparse.values.size()));
    }
    return sparse;
  }

  std::vector<double> Column(int64_t feature) const {
    std::vector<double> column(rows);
    for (int64_t row = 0; row < rows; ++row) column[row] = values[row * kFeatures + feature];
    return column;
  }

  // Feeds the batch to a resource, and bucketizes it.
  void Check(gbt_batch batch) const {
    const tensor_view weight_view = VectorOf(weights);
    if (!weights.empty()) batch.weights = &weight_view;
    const Resource resource = Create(kFeatures, {.epsilon = 0.005});
    Add(resource, batch);
    for (int64_t i = 0; i < kFeatures; ++i) CheckAgainstRows(resource, i, Column(i), weights);

    const Bucketizer bucketizer = Flushed(resource, 32);
    CHECK(Ids(bucketizer, batch, rows) == ExpectedIds(bucketizer));
    if (batch.sparse != nullptr) CheckSparseIds(bucketizer, *batch.sparse);

    // In exact mode even the boundaries are the same.
    if (rows > 1000) return;
    const tensor_view matrix = MatrixOf(values, kFeatures);
    CHECK(ExpectedIds(FitExactly(batch)) ==
          ExpectedIds(FitExactly(BatchOf(matrix, batch.weights))));
  }

  static Bucketizer FitExactly(const gbt_batch& batch) {
    const Resource resource = Create(kFeatures, {.exact = true});
    Call(gbt_quantile_resource_fit, resource, &batch, 32, nullptr);
    return Snapshot(resource);
  }

  std::vector<int32_t> ExpectedIds(const gbt_bucketizer* bucketizer) const {
    std::vector<int32_t> ids(values.size());
    for (size_t i = 0; i < values.size(); ++i) {
      ids[i] = ExpectedId(bucketizer, static_cast<int64_t>(i) % kFeatures, values[i]);
    }
    return ids;
  }

  static int32_t ExpectedId(const gbt_bucketizer* bucketizer, int64_t feature, float value) {
    gbt_feature_buckets buckets{};
    gbt_bucketizer_view_feature(bucketizer, feature, &buckets, nullptr);
    if (std::isnan(value)) return buckets.missing_id;
    const auto* edges = static_cast<const float*>(buckets.boundaries.data);
    return static_cast<int32_t>(std::lower_bound(edges, edges + buckets.num_buckets - 1, value) -
                                edges);
  }

  void CheckSparseIds(const gbt_bucketizer* bucketizer, const gbt_sparse_matrix& matrix) const {
    const auto at = [](const tensor_view& view, int64_t i) -> int64_t {
      return view.dtype == TENSOR_INT32 ? static_cast<const int32_t*>(view.data)[i]
                                        : static_cast<const int64_t*>(view.data)[i];
    };
    std::vector<uint8_t> expected;
    for (int64_t line = 0; line + 1 < matrix.offsets.shape[0]; ++line) {
      for (int64_t entry = at(matrix.offsets, line); entry < at(matrix.offsets, line + 1);
           ++entry) {
        const int64_t feature = matrix.layout == GBT_CSR ? at(matrix.indices, entry) : line;
        expected.push_back(
            ExpectedId(bucketizer, feature, static_cast<const float*>(matrix.values.data)[entry]));
      }
    }
    std::vector<uint8_t> stored_ids(expected.size(), 255);
    std::vector<uint16_t> absent_ids(kFeatures, 255);
    const tensor_view stored_view = VectorOf(stored_ids);
    const tensor_view absent_view = VectorOf(absent_ids);
    REQUIRE_OK(gbt_bucketizer_bucketize_sparse(bucketizer, &matrix, &stored_view, &absent_view,
                                               nullptr, error));
    CHECK(stored_ids == expected);
    for (int64_t i = 0; i < kFeatures; ++i) {
      CHECK_EQ(absent_ids[i], ExpectedId(bucketizer, i, absent_is_missing ? NAN : 0));
    }
  }

  std::mt19937 random{7};
  int64_t rows;
  bool absent_is_missing;
  std::vector<float> values;
  std::vector<bool> stored;
  std::vector<double> weights;
};

template <class Visit>
void ForEachSample(const Visit& visit) {
  for (const int64_t rows : {1, 13, 700, 70'000}) {
    for (const bool missing : {false, true}) {
      for (const bool weighted : {false, true}) {
        CAPTURE(rows);
        CAPTURE(missing);
        CAPTURE(weighted);
        Sample sample(rows, missing, weighted);
        visit(sample);
      }
    }
  }
}

TEST_CASE("a matrix agrees with its rows") {
  ForEachSample([](Sample& sample) { sample.Check(BatchOf(MatrixOf(sample.values, kFeatures))); });
}

TEST_CASE("CSR and CSC agree with their rows") {
  ForEachSample([](Sample& sample) {
    for (const gbt_sparse_layout layout : {GBT_CSR, GBT_CSC}) {
      CAPTURE(layout);
      sample.Check(BatchOf(sample.Compress<int32_t>(layout, sample.absent_is_missing).View()));
      sample.Check(BatchOf(sample.Compress<int64_t>(layout, !sample.absent_is_missing).View()));
    }
  });
}

TEST_CASE("a sliced Arrow batch agrees with its rows") {
  ForEachSample([](Sample& sample) {
    constexpr int64_t kSkipped = 3;
    RecordBatch arrow(sample.rows);
    arrow.array.offset = kSkipped;
    for (int64_t feature = 0; feature < kFeatures; ++feature) {
      // A missing value is a NaN, a null that hides a number, or lies in a null row.
      const int64_t offset = 5 * feature;
      std::vector<float> values(offset + kSkipped, 1e9);
      std::vector<bool> valid(values.size(), true);
      for (const double value : sample.Column(feature)) {
        const bool in_null_row =
            sample.absent_is_missing && (valid.size() - offset - kSkipped) % 7 == 6;
        const bool null = std::isnan(value) && !in_null_row && sample.random() % 2 == 0;
        values.push_back(null || in_null_row ? 1e9F : static_cast<float>(value));
        valid.push_back(!null);
      }
      arrow.Add(kNames[feature], "f", values, valid, offset);
    }
    if (sample.absent_is_missing) {
      std::vector<bool> valid(kSkipped, false);
      for (int64_t row = 0; row < sample.rows; ++row) valid.push_back(row % 7 != 6);
      arrow.SetValidRows(valid);
    }
    sample.Check(*arrow.batch());
  });
}

}  // namespace
}  // namespace gbt::test
