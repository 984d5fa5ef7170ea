// An Arrow record batch, whose columns are read one by one as features pick them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/table/arrow_abi.h"
#include "core/table/input_column.h"
#include "gbtkit/batch.h"

namespace gbt {

// Borrows the batch, and refuses one that is no record batch.
class ArrowBatch {
 public:
  explicit ArrowBatch(const gbt_batch& batch);

  int64_t rows() const { return array_->length; }
  int64_t columns() const { return array_->n_children; }
  // False if every field's name is null: the columns then go by position.
  bool is_named() const;
  std::string_view name(int64_t column) const;

  // The column's type, if no feature can hold it.
  std::optional<std::string> UnreadableType(int64_t column) const;

  // For a readable column. Refuses a malformed one, in a message that goes on from its name.
  InputColumn Read(int64_t column) const;

 private:
  const ArrowSchema* schema_;
  const ArrowArray* array_;
};

}  // namespace gbt
