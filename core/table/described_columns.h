// The columns that a caller describes by gbt_column.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/table/input_column.h"
#include "gbtkit/batch.h"

namespace gbt {

// Borrows the columns, and refuses names that only some have.
class DescribedColumns {
 public:
  explicit DescribedColumns(std::span<const gbt_column> columns);

  int64_t columns() const { return std::ssize(columns_); }
  bool is_named() const { return columns_[0].name != nullptr; }
  std::string_view name(int64_t column) const { return is_named() ? columns_[column].name : ""; }

  // Those of the first column, which every column that is read must have.
  int64_t rows() const { return rows_; }

  // As in ArrowBatch.
  static std::optional<std::string> UnreadableType(int64_t /*column*/) { return std::nullopt; }
  InputColumn Read(int64_t index) const;

 private:
  std::span<const gbt_column> columns_;
  int64_t rows_;
};

}  // namespace gbt
