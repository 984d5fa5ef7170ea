#include "core/table/dictionary.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <iterator>
#include <utility>

#include "core/base/error.h"

namespace gbt {
namespace {

void CheckIndices(const InputColumn& column, int64_t rows, int32_t size) {
  simd::VisitRealType(column.numbers.dtype, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      const T* indices = static_cast<const T*>(column.numbers.data);
      // As unsigned, a negative index is past the end too.
      using Unsigned = std::make_unsigned_t<std::common_type_t<T, int32_t>>;
      const auto is_outside = [=](int64_t row) {
        return static_cast<Unsigned>(indices[row]) >= static_cast<Unsigned>(size);
      };
      int32_t any_outside = 0;
      for (int64_t row = 0; row < rows; ++row) any_outside |= int32_t{is_outside(row)};
      for (int64_t row = 0; any_outside != 0 && row < rows; ++row) {
        if (!is_outside(row) || !column.validity[row]) continue;
        Fail(GBT_OUT_OF_RANGE, Culprit{.row = row}, " has the index ", indices[row], " in row ",
             row, ", but its dictionary has ", size, " entries");
      }
    }
  });
}

// Copies each row's entry, whose bytes are those of a T.
template <class T>
void Gather(const TextColumn& encoded, Column entries, int64_t rows, uint8_t* valid, void* out) {
  const TextColumn::Dictionary& dictionary = encoded.dictionary;
  std::array<int32_t, TextChunk::kMaxSize> buffer;
  for (int64_t first = 0; first < rows; first += std::ssize(buffer)) {
    const int64_t count = std::min<int64_t>(rows - first, std::ssize(buffer));
    const int32_t* const indices = encoded.ReadIndices(first, count, buffer.data());
    for (int64_t i = 0; i < count; ++i) {
      const int32_t index = indices[i];
      const bool has_value =
          index < dictionary.size && (valid == nullptr || dictionary.validity[index]);
      T value{};
      if (has_value) std::memcpy(&value, entries.From(index).data, sizeof value);
      std::memcpy(static_cast<T*>(out) + first + i, &value, sizeof value);
      if (valid != nullptr) valid[first + i] = has_value ? 1 : 0;
    }
  }
}

}  // namespace

void ApplyDictionary(InputColumn& column, int64_t rows, InputColumn entries, int64_t size) {
  const tensor_dtype index_type = column.numbers.dtype;
  if (column.unit != GBT_UNIT_NUMBER || index_type < TENSOR_INT8 || index_type > TENSOR_UINT64) {
    Fail(GBT_TYPE_MISMATCH, " has a dictionary, but its indices are not integers");
  }
  if (size >= INT32_MAX)
    Fail(GBT_LIMIT_EXCEEDED, " has a dictionary of ", size, " entries, past the limit of ",
         INT32_MAX - 1);
  const TextColumn encoded{entries.text ? entries.text->texts : Texts(),
                           column.validity,
                           {column.numbers, static_cast<int32_t>(size), entries.validity},
                           nullptr};
  CheckIndices(column, rows, encoded.dictionary.size);
  column.unit = entries.unit;
  std::ranges::move(entries.sources, std::back_inserter(column.sources));
  std::ranges::move(entries.owned, std::back_inserter(column.owned));
  if (entries.text) {
    column.text = encoded;
    return;
  }
  const int64_t width = SizeOf(entries.numbers.dtype);
  const auto gather = width == 1   ? Gather<uint8_t>
                      : width == 2 ? Gather<uint16_t>
                      : width == 4 ? Gather<uint32_t>
                                   : Gather<uint64_t>;
  auto* const values = column.Allocate<std::byte>(rows * width);
  gather(encoded, entries.numbers, rows,
         entries.validity.may_have_nulls() ? column.OwnValidity(rows) : nullptr, values);
  column.numbers = {values, entries.numbers.dtype, 1};
}

}  // namespace gbt
