// Short forms of the calls on resources and bucketizers. Each that takes no error throws
// when refused.
#pragma once

#include <span>
#include <vector>

#include "tests/support/call.h"

namespace gbt::test {

using Bytes = std::vector<uint8_t>;

template <class Container>
Bytes BytesOf(const Container& items) {
  const auto* first = reinterpret_cast<const uint8_t*>(std::data(items));
  return {first, first + std::size(items) * sizeof(items[0])};
}

// A matrix as itself, and a vector as one column. The batch points at the views.
inline gbt_batch BatchOf(const tensor_view& values, const tensor_view* weights = nullptr) {
  if (values.rank == 2) return {.matrix = &values, .weights = weights};
  return {.columns = &values, .num_columns = 1, .weights = weights};
}

inline Resource Create(int64_t features = 1, const gbt_quantile_options& options = {}) {
  Resource resource;
  Call(gbt_quantile_resource_create, features, &options, resource.out());
  return resource;
}

inline void Add(gbt_quantile_resource* resource, const gbt_batch& batch) {
  Call(gbt_quantile_resource_add, resource, &batch);
}

inline void Add(gbt_quantile_resource* resource, const tensor_view& values) {
  Add(resource, BatchOf(values));
}

inline void Add(gbt_quantile_resource* resource, const tensor_view& values,
                const tensor_view& weights) {
  Add(resource, BatchOf(values, &weights));
}

inline void Flush(gbt_quantile_resource* resource, int64_t buckets,
                  const gbt_flush_options& options = {}) {
  Call(gbt_quantile_resource_flush, resource, buckets, &options);
}

inline gbt_feature_stats Stats(const gbt_quantile_resource* resource, int64_t feature = 0) {
  gbt_feature_stats stats{};
  Call(gbt_quantile_resource_stats, resource, feature, &stats);
  return stats;
}

inline Bytes Take(gbt_buffer& buffer) {
  Bytes bytes(buffer.data, buffer.data + buffer.size);
  gbt_buffer_free(&buffer);
  return bytes;
}

inline Bytes Save(const gbt_quantile_resource* resource) {
  gbt_buffer buffer{};
  Call(gbt_quantile_resource_save, resource, &buffer);
  return Take(buffer);
}

inline Bytes Save(const gbt_bucketizer* bucketizer) {
  gbt_buffer buffer{};
  Call(gbt_bucketizer_save, bucketizer, &buffer);
  return Take(buffer);
}

inline Resource Load(const Bytes& bytes) {
  Resource resource;
  Call(gbt_quantile_resource_load, bytes.data(), std::ssize(bytes), resource.out());
  return resource;
}

inline Bucketizer LoadBucketizer(const Bytes& bytes) {
  Bucketizer bucketizer;
  Call(gbt_bucketizer_load, bytes.data(), std::ssize(bytes), bucketizer.out());
  return bucketizer;
}

inline Resource Clone(const gbt_quantile_resource* resource) {
  Resource clone;
  Call(gbt_quantile_resource_clone, resource, clone.out());
  return clone;
}

inline Transaction Begin(gbt_quantile_resource* resource) {
  Transaction transaction;
  Call(gbt_quantile_resource_begin, resource, transaction.out());
  return transaction;
}

// Adds the batches that next() returns, up to an empty one.
template <class Next>
gbt_status AddAll(gbt_quantile_resource* resource, Next next, gbt_error* error) {
  const auto source = [](void* context, gbt_batch* batch, gbt_error*) -> gbt_status {
    *batch = (*static_cast<Next*>(context))();
    return GBT_OK;
  };
  return gbt_quantile_resource_add_all(resource, source, &next, error);
}

inline gbt_feature_spec SpecOf(const gbt_bucketizer* bucketizer, int64_t feature = 0) {
  gbt_feature_spec spec{};
  Call(gbt_bucketizer_feature_spec, bucketizer, feature, &spec);
  return spec;
}

inline gbt_feature_spec SpecOf(const gbt_quantile_resource* resource, int64_t feature = 0) {
  gbt_feature_spec spec{};
  Call(gbt_quantile_resource_feature_spec, resource, feature, &spec);
  return spec;
}

inline Bucketizer Fit(const gbt_batch& table, int64_t buckets,
                      const gbt_quantile_options& options = {},
                      const gbt_flush_options& flush_options = {}) {
  Bucketizer bucketizer;
  Call(gbt_bucketizer_fit, &table, buckets, &options, &flush_options, bucketizer.out());
  return bucketizer;
}

inline Bucketizer CreateBucketizer(const std::vector<tensor_view>& lists,
                                   const gbt_bucketizer_options& options = {}) {
  Bucketizer bucketizer;
  Call(gbt_bucketizer_create, lists.data(), std::ssize(lists), &options, bucketizer.out());
  return bucketizer;
}

inline Bucketizer Snapshot(const gbt_quantile_resource* resource) {
  Bucketizer bucketizer;
  Call(gbt_quantile_resource_get_bucket_boundaries, resource, bucketizer.out());
  return bucketizer;
}

inline gbt_feature_buckets BucketsOf(const gbt_bucketizer* bucketizer, int64_t feature = 0) {
  gbt_feature_buckets buckets{};
  Call(gbt_bucketizer_view_feature, bucketizer, feature, &buckets);
  return buckets;
}

template <class T>
std::vector<T> Boundaries(const gbt_quantile_resource* resource, int64_t feature = 0) {
  const Bucketizer snapshot = Snapshot(resource);
  return ItemsOf<T>(BucketsOf(snapshot, feature).boundaries);
}

template <class T>
std::vector<T> ThresholdsOf(const gbt_bucketizer* bucketizer, int64_t feature = 0) {
  std::vector<T> thresholds(BucketsOf(bucketizer, feature).num_buckets - 1);
  const tensor_view view = VectorOf(thresholds);
  int64_t count = -1;
  Call(gbt_bucketizer_thresholds, bucketizer, feature, &view, &count);
  thresholds.resize(count);
  return thresholds;
}

// Row-major ids, from a resource or a bucketizer.
template <class Owner>
std::vector<int32_t> Ids(const Owner& owner, const tensor_view& values) {
  const int64_t features = values.rank == 2 ? values.shape[1] : 1;
  std::vector<int32_t> ids(values.shape[0] * features, -1);
  const gbt_batch batch = BatchOf(values);
  const tensor_view output = MatrixOf(ids, features);
  if constexpr (std::is_same_v<Owner, Resource>) {
    Call(gbt_quantile_resource_bucketize, owner, &batch, &output);
  } else {
    Call(gbt_bucketizer_bucketize, owner, &batch, &output, nullptr);
  }
  return ids;
}

inline std::vector<int32_t> Ids(const gbt_bucketizer* bucketizer, const gbt_batch& batch,
                                int64_t rows) {
  const int64_t features = gbt_bucketizer_num_features(bucketizer);
  std::vector<int32_t> ids(rows * features, -1);
  const tensor_view output = MatrixOf(ids, features);
  Call(gbt_bucketizer_bucketize, bucketizer, &batch, &output, nullptr);
  return ids;
}

inline Summaries Summarize(const gbt_batch& batch, const gbt_quantile_options& options = {}) {
  Summaries summaries;
  Call(gbt_make_quantile_summaries, &batch, &options, summaries.out());
  return summaries;
}

inline std::span<const gbt_summary> ViewOf(const gbt_summaries* summaries) {
  int64_t count = 0;
  const gbt_summary* first = gbt_summaries_view(summaries, &count);
  return {first, static_cast<size_t>(count)};
}

inline void AddSummaries(gbt_quantile_resource* resource, std::span<const gbt_summary> summaries) {
  Call(gbt_quantile_resource_add_summaries, resource, summaries.data(), std::ssize(summaries));
}

// TensorFlow's form of a float32 summary: value, weight, min rank and max rank for each entry.
inline std::vector<float> TensorFlowForm(const gbt_summary& summary) {
  std::vector<float> matrix;
  const tensor_view& ranks = summary.ranks;
  if (ranks.dtype != TENSOR_FLOAT64) throw std::logic_error("the ranks are not float64");
  const auto* row = static_cast<const double*>(ranks.data);
  for (const float value : ItemsOf<float>(summary.values)) {
    matrix.push_back(value);
    for (int i = 0; i < 3; ++i) matrix.push_back(static_cast<float>(row[i * ranks.strides[1]]));
    row += ranks.strides[0];
  }
  return matrix;
}

// Views what TensorFlowForm gives.
inline gbt_summary SummaryOf(const std::vector<float>& matrix) {
  const tensor_view view = MatrixOf(matrix, 4);
  gbt_summary summary{};
  Call(gbt_summary_view_matrix, &view, &summary);
  return summary;
}

}  // namespace gbt::test
