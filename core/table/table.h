// A batch of rows, whatever form it came in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "core/schema/schema.h"
#include "core/table/arrow.h"
#include "core/table/column.h"
#include "core/table/sparse.h"
#include "core/table/validity.h"
#include "gbtkit/batch.h"

namespace gbt {

// Borrows the batch, and refuses one that is malformed. Unless the batch is Arrow's or sparse, it
// allocates nothing.
class Table {
 public:
  // With a schema, features come in its order, and another count of them, or other names or units,
  // are refused.
  explicit Table(const gbt_batch& batch, const Schema* schema = nullptr);

  int64_t rows() const { return rows_; }
  int64_t features() const { return features_; }

  tensor_dtype dtype(int64_t feature) const {
    return sparse_ ? sparse_->values().dtype : column(feature).dtype;
  }

  // Each is null unless the batch has that form.
  const tensor_view* matrix() const { return matrix_; }
  const SparseMatrix* sparse() const { return sparse_ ? &*sparse_ : nullptr; }
  const ArrowBatch* arrow() const { return arrow_.get(); }

  // The next five are not for a sparse table.

  Column column(int64_t feature) const {
    if (described_ != nullptr) return ColumnOf(described_[feature].values);
    if (matrix_ == nullptr) return ColumnOf(columns_[feature]);
    const int64_t offset = rows_ > 0 ? feature * matrix_->strides[1] * SizeOf(matrix_->dtype) : 0;
    return {static_cast<const std::byte*>(matrix_->data) + offset, matrix_->dtype,
            rows_ > 1 ? matrix_->strides[0] : 1};
  }

  // Whether column() says all that there is to say: no nulls, packed booleans or units.
  bool is_plain() const { return described_ == nullptr && arrow_ == nullptr; }

  Validity validity(int64_t feature) const;

  // The values of an Arrow column of booleans, in place of column(). Null for any other.
  const Bitmap* packed_booleans(int64_t feature) const;

  // The address of one value, whose type is dtype(feature), or null if it is null.
  const void* ValueAt(int64_t row, int64_t feature) const {
    return is_plain() ? column(feature).From(row).data : NullableValueAt(row, feature);
  }

  // Null without weights. They are not checked until CheckWeights reads them.
  const tensor_view* weights() const { return weights_; }

  // `schema`, with the names and units that it lacked and this table gives.
  Schema Complete(const Schema& schema) const;

  // Refuses an output that may share memory with the values.
  void CheckApartFrom(const tensor_view& output, std::string_view name) const;

 private:
  void TakeColumns(int64_t count);
  void CheckFits(const Schema& schema) const;
  gbt_unit unit(int64_t feature) const;
  const void* NullableValueAt(int64_t row, int64_t feature) const;

  const tensor_view* matrix_;
  const tensor_view* columns_;
  const gbt_column* described_;
  std::optional<SparseMatrix> sparse_;
  std::unique_ptr<const ArrowBatch> arrow_;
  const tensor_view* weights_;
  int64_t rows_ = 0;
  int64_t features_ = 0;
};

}  // namespace gbt
