#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "core/simd/keys.h"
#include "core/table/bitmap.h"
#include "core/table/column.h"

namespace gbt {

// Which rows of a column are not null, in any of the forms that callers say so.
class Validity {
 public:
  // No row is null.
  Validity() = default;

  // Arrow's bits for the column, and for whole rows.
  Validity(Bitmap values, Bitmap rows) : values_(values), rows_(rows) {}

  // A bool for each row.
  explicit Validity(Column flags)
      : flags_(static_cast<const uint8_t*>(flags.data)), stride_(flags.stride) {}

  static Validity AllNull() { return Validity(Column{&kFalse, TENSOR_BOOL, 0}); }

  bool may_have_nulls() const {
    return flags_ != nullptr || !values_.all_set() || !rows_.all_set();
  }

  bool operator[](int64_t row) const { return (Word(row, 1) & 1) != 0; }

  // As Bitmap::Word.
  uint64_t Word(int64_t first, int64_t count) const {
    if (flags_ == nullptr) return values_.Word(first, count) & rows_.Word(first, count);
    if (stride_ == 0) return *flags_ != 0 ? ~uint64_t{0} : 0;
    if (stride_ == 1 && count == 64) return simd::MarkNonzero(flags_ + first);
    uint64_t word = 0;
    for (int64_t i = 0; i < count; ++i) word |= uint64_t{flags_[(first + i) * stride_] != 0} << i;
    return word;
  }

  // Calls visit(row) for each null one among `count` rows from `first` on.
  template <class Visit>
  void ForEachNull(int64_t first, int64_t count, const Visit& visit) const {
    for (int64_t row = first; row < first + count && may_have_nulls(); row += 64) {
      const int64_t size = std::min<int64_t>(first + count - row, 64);
      uint64_t nulls = ~Word(row, size) << (64 - size) >> (64 - size);
      for (; nulls != 0; nulls &= nulls - 1) visit(row + std::countr_zero(nulls));
    }
  }

 private:
  static constexpr uint8_t kFalse = 0;

  Bitmap values_;
  Bitmap rows_;
  const uint8_t* flags_ = nullptr;
  int64_t stride_ = 0;
};

}  // namespace gbt
