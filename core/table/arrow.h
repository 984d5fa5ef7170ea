// An Arrow record batch, as columns in the order of the features.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/schema/schema.h"
#include "core/table/arrow_type.h"
#include "core/table/validity.h"
#include "gbtkit/batch.h"

namespace gbt {

// What a view of a column's values cannot say.
struct ArrowColumn {
  std::string_view name;
  ArrowType type;
  Bitmap valid;
  std::optional<Bitmap> booleans;  // The values, if they are packed.
};

// Borrows the batch, and refuses one that is malformed or whose names are not `expected`.
class ArrowBatch {
 public:
  ArrowBatch(const gbt_batch& batch, const Schema& expected);

  int64_t rows() const { return rows_; }
  const ArrowColumn& column(int64_t feature) const { return columns_[feature]; }

  // One per feature. That of a column whose values are packed or absent repeats `false`.
  std::span<const tensor_view> views() const { return views_; }

  // Null if no weight column is named.
  const tensor_view* weights() const { return weight_column_ ? &weight_view_ : nullptr; }

  // Refuses a weight column that has the wrong type or holds a null.
  void CheckWeightColumn() const;

  Validity ValidityOf(const ArrowColumn& column) const {
    return column.type.is_null() ? Validity::AllNull() : Validity(column.valid, valid_rows_);
  }

  // Refuses an output that may share memory with the features' buffers.
  void CheckApartFrom(const tensor_view& output, std::string_view name) const;

 private:
  int64_t rows_;
  Bitmap valid_rows_;
  std::vector<ArrowColumn> columns_;
  std::vector<tensor_view> views_;
  std::optional<ArrowColumn> weight_column_;
  tensor_view weight_view_{};
};

}  // namespace gbt
