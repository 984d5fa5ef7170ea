// Sparse matrices: just the well-formed ones are taken, and they act as their dense twins do.
#include <cmath>
#include <map>
#include <optional>

#include "tests/fuzz/invariants.h"

namespace gbt::fuzz {
namespace {

using namespace test;

// The entry that is stored at each row and column.
using Entries = std::map<std::pair<int64_t, int64_t>, int64_t>;

Array IntegersOf(Input& input, const std::vector<int64_t>& numbers) {
  Array array(input, input.Pick({TENSOR_INT32, TENSOR_INT64}), std::ssize(numbers));
  for (int64_t i = 0; i < array.size(); ++i) array.SetBits(i, numbers[i]);
  if (array.size() > 0 && input.OneIn(8)) {
    array.SetBits(input.Between(0, array.size() - 1), input.Mostly(0, 40));
  }
  return array;
}

// Nothing if the matrix is malformed.
std::optional<Entries> EntriesOf(const gbt_sparse_matrix& matrix) {
  const bool by_rows = matrix.layout == GBT_CSR;
  const int64_t lines = by_rows ? matrix.num_rows : matrix.num_columns;
  const int64_t stored = matrix.values.shape[0];
  if (matrix.num_rows < 0 || matrix.offsets.shape[0] - 1 != lines ||
      NumberAt(matrix.offsets, 0) != 0 || NumberAt(matrix.offsets, lines) != stored) {
    return std::nullopt;
  }
  Entries entries;
  for (int64_t line = 0, entry = 0; line < lines; ++line) {
    const Number end = NumberAt(matrix.offsets, line + 1);
    if (end < entry || end > stored) return std::nullopt;
    for (; entry < end; ++entry) {
      const auto index = static_cast<int64_t>(NumberAt(matrix.indices, entry));
      const auto place = by_rows ? std::pair(line, index) : std::pair(index, line);
      if (index < 0 || place.first >= matrix.num_rows || place.second >= matrix.num_columns ||
          !entries.emplace(place, entry).second) {
        return std::nullopt;
      }
    }
  }
  return entries;
}

void CheckIdsAgree(const gbt_bucketizer* bucketizer, const gbt_sparse_matrix& matrix,
                   const Entries& entries, const gbt_batch& dense) {
  const int64_t features = matrix.num_columns;
  const auto ids_of = [&](const gbt_batch& batch) {
    std::vector<int32_t> ids(matrix.num_rows * features);
    const tensor_view output = MatrixOf(ids, features);
    Call(gbt_bucketizer_bucketize, bucketizer, &batch, &output, nullptr);
    return ids;
  };
  const std::vector<int32_t> ids = ids_of(dense);
  EXPECT(ids_of({.sparse = &matrix}) == ids);

  const Bytes stored(entries.size());
  const Bytes absent(features);
  const tensor_view stored_view = VectorOf(stored);
  const tensor_view absent_view = VectorOf(absent);
  Call(gbt_bucketizer_bucketize_sparse, bucketizer, &matrix, &stored_view, &absent_view, nullptr);
  for (int64_t i = 0; i < std::ssize(ids); ++i) {
    const auto entry = entries.find({i / features, i % features});
    EXPECT(ids[i] == (entry != entries.end() ? stored[entry->second] : absent[i % features]));
  }
}

void CheckAgainstDense(Input& input, const gbt_sparse_matrix& matrix, const Array& values,
                       const Entries& entries) {
  const int64_t features = matrix.num_columns;
  std::vector<Array> arrays;
  std::vector<tensor_view> columns;
  for (int64_t column = 0; column < features; ++column) {
    Array& array = arrays.emplace_back(input, matrix.values.dtype, matrix.num_rows);
    for (int64_t row = 0; row < matrix.num_rows; ++row) {
      const auto entry = entries.find({row, column});
      const uint64_t absent = matrix.absent_is_missing ? ~uint64_t{0} : 0;
      array.SetBits(row, entry != entries.end() ? values.BitsAt(entry->second) : absent);
    }
    columns.push_back(array.view());
  }
  const Array weights = Array::Weights(input, matrix.num_rows);
  const tensor_view* weighed = input.OneIn(2) ? &weights.view() : nullptr;
  const gbt_batch dense = {.columns = columns.data(), .num_columns = features, .weights = weighed};
  const gbt_batch sparse = {.sparse = &matrix, .weights = weighed};

  const gbt_quantile_options options = {.exact = input.OneIn(2)};
  const Resource from_dense = Create(features, options);
  const Resource from_sparse = Create(features, options);
  const bool fitted = Accepts(gbt_quantile_resource_fit, from_dense, &dense, 5, nullptr);
  EXPECT(Accepts(gbt_quantile_resource_fit, from_sparse, &sparse, 5, nullptr) == fitted);
  if (!fitted) return;
  EXPECT(!options.exact || Save(from_sparse) == Save(from_dense));
  for (int64_t i = 0; i < features; ++i) {
    const gbt_feature_stats ours = Stats(from_sparse, i);
    const gbt_feature_stats twins = Stats(from_dense, i);
    EXPECT(ours.rows == twins.rows && ours.missing_rows == twins.missing_rows);
    EXPECT(ours.summary_size == twins.summary_size && NumberOf(ours.max) == NumberOf(twins.max));
    EXPECT(std::abs(ours.total_weight - twins.total_weight) <= 1e-12 * twins.total_weight);
  }
  CheckIdsAgree(Snapshot(from_sparse), matrix, entries, dense);
}

void Run(Input input) {
  constexpr int64_t kMostRows = 40;
  const bool by_rows = input.OneIn(2);
  const int64_t rows = input.Mostly(0, kMostRows);
  const int64_t features = input.Between(1, 4);
  std::vector<int64_t> offsets = {0};
  std::vector<int64_t> indices;
  for (int64_t line = 0; line < (by_rows ? std::min(rows, kMostRows) : features); ++line) {
    const uint64_t stored = input.Bits(by_rows ? 1 : kMostRows / 8);
    for (int64_t i = 0; i < (by_rows ? features : std::min(rows, kMostRows)); ++i) {
      if ((stored >> i & 1) != 0) indices.push_back(i);
    }
    if (input.OneIn(4)) std::reverse(indices.begin() + offsets.back(), indices.end());
    offsets.push_back(std::ssize(indices));
  }
  const Array offset_array = IntegersOf(input, offsets);
  const Array index_array = IntegersOf(input, indices);
  const tensor_dtype dtype = input.RealType();
  const Array values = Array::Values(input, dtype, index_array.size());
  const gbt_sparse_matrix matrix = {
      .layout = by_rows ? GBT_CSR : GBT_CSC,
      // The dense twin needs a NaN.
      .absent_is_missing = dtype >= TENSOR_FLOAT16 && input.OneIn(2),
      .num_rows = rows,
      .num_columns = features,
      .offsets = offset_array.view(),
      .indices = index_array.view(),
      .values = values.view(),
  };

  const std::optional<Entries> entries = EntriesOf(matrix);
  const Resource resource = Create(features, {.epsilon = 0.2, .exact = input.OneIn(2)});
  const Bytes before = Save(resource);
  const gbt_batch batch = {.sparse = &matrix};
  EXPECT(Accepts(gbt_quantile_resource_add, resource, &batch) == entries.has_value());
  if (!entries) return EXPECT(Save(resource) == before);
  CheckResource(resource);
  if (rows <= kMostRows) CheckAgainstDense(input, matrix, values, *entries);
}

}  // namespace
}  // namespace gbt::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  gbt::fuzz::Run(gbt::fuzz::Input({data, size}));
  return 0;
}
