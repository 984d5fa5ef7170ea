// A batch of rows, whatever form it came in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "core/table/arrow.h"
#include "core/table/column.h"
#include "core/schema/names.h"
#include "core/table/sparse.h"
#include "gbtkit/batch.h"

namespace gbt {

// Borrows the batch, and refuses one that is malformed or whose names or units are not `expected`.
// Features come in the expected order. For a matrix or columns, it allocates nothing.
class Table {
 public:
  Table(const gbt_batch& batch, const FeatureNames& expected);

  int64_t rows() const { return rows_; }
  int64_t features() const { return features_; }

  tensor_dtype dtype(int64_t feature) const {
    return sparse_ ? sparse_->values().dtype : column(feature).dtype;
  }

  // Not for a sparse table. With Arrow, it leaves out the nulls and booleans that are in bitmaps.
  Column column(int64_t feature) const {
    if (matrix_ == nullptr) return ColumnOf(columns_[feature]);
    const int64_t offset = rows_ > 0 ? feature * matrix_->strides[1] * SizeOf(matrix_->dtype) : 0;
    return {static_cast<const std::byte*>(matrix_->data) + offset, matrix_->dtype,
            rows_ > 1 ? matrix_->strides[0] : 1};
  }

  // Each is null unless the batch has that form.
  const SparseMatrix* sparse() const { return sparse_ ? &*sparse_ : nullptr; }
  const ArrowBatch* arrow() const { return arrow_.get(); }

  // Null unless the columns are those of one matrix.
  const tensor_view* matrix() const { return matrix_; }

  // Null without weights. They are not checked until CheckWeights reads them.
  const tensor_view* weights() const { return weights_; }

  // `expected`, with the names and units that it lacked and this table gives.
  FeatureNames Complete(const FeatureNames& expected) const {
    return arrow_ ? arrow_->Complete(expected) : expected.Closed();
  }

  // Refuses any other number of features.
  void CheckFeatures(int64_t features) const;

  // Refuses an output that may share memory with the values.
  void CheckApartFrom(const tensor_view& output, std::string_view name) const;

 private:
  void TakeColumns(const gbt_batch& batch);

  const tensor_view* matrix_;
  std::span<const tensor_view> columns_;
  std::optional<SparseMatrix> sparse_;
  std::unique_ptr<const ArrowBatch> arrow_;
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
