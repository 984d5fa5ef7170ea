// A batch of rows, whatever form it came in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/tensor/dtype.h"
#include "gbtkit/batch.h"

namespace gbt {

// One feature's values.
struct Column {
  const void* data;
  tensor_dtype dtype;
  int64_t stride;
};

// Borrows the batch, and refuses one that is malformed. It allocates nothing.
class Table {
 public:
  explicit Table(const gbt_batch& batch);

  int64_t rows() const { return rows_; }
  int64_t features() const { return features_; }

  Column column(int64_t feature) const {
    if (matrix_ == nullptr) {
      const tensor_view& view = columns_[feature];
      return {view.data, view.dtype, rows_ > 1 ? view.strides[0] : 1};
    }
    const int64_t offset = rows_ > 0 ? feature * matrix_->strides[1] * SizeOf(matrix_->dtype) : 0;
    return {static_cast<const std::byte*>(matrix_->data) + offset, matrix_->dtype,
            rows_ > 1 ? matrix_->strides[0] : 1};
  }

  // Null unless the columns are those of one matrix.
  const tensor_view* matrix() const { return matrix_; }

  // Null without weights. They are not checked until RowWeights reads them.
  const tensor_view* weights() const { return weights_; }

  // Refuses any other number of features.
  void CheckFeatures(int64_t features) const;

  // Refuses an output that may share memory with the values.
  void CheckApartFrom(const tensor_view& output, std::string_view name) const;

 private:
  const tensor_view* matrix_;
  std::span<const tensor_view> columns_;
  const tensor_view* weights_;
  int64_t rows_ = 0;
  int64_t features_ = 0;
};

// Refuses a view that is malformed, of another rank, or complex.
void CheckValues(const tensor_view& values, int rank, std::string_view name);

// The same for item `index` of a list of rank-1 views.
void CheckListedValues(const tensor_view& values, std::string_view list, int64_t index);

// Refuses a count outside 1 to GBT_MAX_FEATURES.
void CheckFeatureCount(int64_t features);

void CheckFeatureIndex(int64_t feature, int64_t features);

}  // namespace gbt
