// One table in every input form, and what a resource or bucketizer makes of it.
#pragma once

#include <algorithm>
#include <cmath>
#include <deque>
#include <random>
#include <string>
#include <vector>

#include "core/table/arrow_abi.h"
#include "tests/support/resource.h"
#include "tests/unit/support.h"

namespace gbt::test {

// A record batch that owns its buffers, each no longer than it must be.
class RecordBatch {
 public:
  explicit RecordBatch(int64_t rows) {
    schema.format = "+s";
    schema.release = [](ArrowSchema*) {};
    array = {rows, 0, 0, 1, 0, Buffers(nullptr, nullptr), nullptr, nullptr, [](ArrowArray*) {}, {}};
  }
  RecordBatch(const RecordBatch&) = delete;
  RecordBatch& operator=(const RecordBatch&) = delete;

  // The first `offset` values lie before the column. Without `valid`, there is no such buffer.
  template <class Values>
  RecordBatch& Add(const char* name, const char* format, const Values& values,
                   const std::vector<bool>& valid = {}, int64_t offset = 0) {
    ArrowSchema& field = fields.emplace_back(ArrowSchema{});
    field.format = format;
    field.name = name;
    field.release = schema.release;
    ArrowArray& column = columns.emplace_back(ArrowArray{});
    column.length = std::ssize(values) - offset;
    column.null_count = -1;
    column.offset = offset;
    column.n_buffers = 2;
    column.buffers = Buffers(valid.empty() ? nullptr : Keep(valid), Keep(values));
    column.release = array.release;
    field_list_.push_back(&field);
    column_list_.push_back(&column);
    schema.children = field_list_.data();
    array.children = column_list_.data();
    schema.n_children = array.n_children = std::ssize(columns);
    return *this;
  }

  void SetValidRows(const std::vector<bool>& valid) {
    array.buffers[0] = Keep(valid);
    array.null_count = -1;
  }

  const gbt_batch* batch(const char* weight_column = nullptr) {
    batch_.arrow_schema = &schema;
    batch_.arrow_array = &array;
    batch_.weight_column = weight_column;
    return &batch_;
  }

  ArrowSchema schema{};
  ArrowArray array{};
  std::deque<ArrowSchema> fields;
  std::deque<ArrowArray> columns;

 private:
  template <class Values>
  const void* Keep(const Values& values) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(values.data());
    return memory_.emplace_back(bytes, bytes + values.size() * sizeof(values[0])).data();
  }
  const void* Keep(const std::vector<bool>& bits) {
    std::vector<uint8_t> bytes((bits.size() + 7) / 8);
    for (size_t i = 0; i < bits.size(); ++i) bytes[i / 8] |= bits[i] ? 1 << i % 8 : 0;
    return Keep(bytes);
  }
  const void** Buffers(const void* valid, const void* values) {
    return buffers_.emplace_back(std::vector{valid, values}).data();
  }

  gbt_batch batch_{};
  std::deque<std::vector<uint8_t>> memory_;
  std::deque<std::vector<const void*>> buffers_;
  std::vector<ArrowSchema*> field_list_;
  std::vector<ArrowArray*> column_list_;
};

template <class Value, class Index = int32_t>
struct Sparse {
  gbt_sparse_layout layout;
  int64_t rows;
  int64_t features;
  std::vector<Index> offsets;
  std::vector<Index> indices;
  std::vector<Value> values;
  bool absent_is_missing = false;

  gbt_sparse_matrix View() const {
    return {layout,
            absent_is_missing,
            rows,
            features,
            VectorOf(offsets),
            VectorOf(indices),
            VectorOf(values),
            {}};
  }
};

inline gbt_batch BatchOf(const gbt_sparse_matrix& matrix, const tensor_view* weights = nullptr) {
  gbt_batch batch{};
  batch.sparse = &matrix;
  batch.weights = weights;
  return batch;
}

inline Bucketizer Flushed(gbt_quantile_resource* resource, int64_t buckets) {
  Flush(resource, buckets);
  return Snapshot(resource);
}

// Row-major.
inline std::vector<int32_t> Ids(const gbt_bucketizer* bucketizer, const gbt_batch& batch,
                                int64_t rows) {
  const int64_t features = gbt_bucketizer_num_features(bucketizer);
  std::vector<int32_t> ids(rows * features, -1);
  const tensor_view view = MatrixOf(ids, features);
  REQUIRE_OK(gbt_bucketizer_bucketize(bucketizer, &batch, &view, nullptr, error));
  return ids;
}

// Checks the statistics and the guarantee of a float feature against its rows.
inline void CheckAgainstRows(const gbt_quantile_resource* resource, int64_t feature,
                             const std::vector<double>& values,
                             const std::vector<double>& weights) {
  std::vector<std::pair<double, double>> ranked;
  int64_t missing = 0;
  for (size_t row = 0; row < values.size(); ++row) {
    const double weight = weights.empty() ? 1 : weights[row];
    missing += std::isnan(values[row]) ? 1 : 0;
    if (!std::isnan(values[row]) && weight > 0) ranked.emplace_back(values[row], weight);
  }
  std::ranges::sort(ranked);
  std::vector<double> points;
  std::vector<long double> true_ranks;
  long double total = 0;
  for (size_t i = 0; i < ranked.size(); ++i) {
    total += ranked[i].second;
    if (i + 1 < ranked.size() && ranked[i + 1].first == ranked[i].first) continue;
    points.push_back(ranked[i].first);
    true_ranks.push_back(total);
  }
  const gbt_feature_stats stats = Stats(resource, feature);
  CHECK_EQ(stats.rows, std::ssize(values));
  CHECK_EQ(stats.missing_rows, missing);
  CHECK_LE(std::abs(stats.total_weight - total), 1e-12 * total);
  CHECK_LE(stats.certified_error, gbt_quantile_resource_epsilon(resource));
  if (ranked.empty()) return;
  CHECK_EQ(stats.min.as.real, points.front());
  CHECK_EQ(stats.max.as.real, points.back());
  std::vector<double> ranks(points.size());
  const tensor_view view = VectorOf(points);
  REQUIRE_OK(gbt_quantile_resource_ranks(resource, feature, &view, ranks.data(), error));
  long double worst = 0;
  for (size_t i = 0; i < points.size(); ++i) {
    worst = std::max(worst, std::abs(ranks[i] - true_ranks[i]));
  }
  CHECK_LE(worst, stats.certified_error * total * (1 + 1e-9));
}

}  // namespace gbt::test
