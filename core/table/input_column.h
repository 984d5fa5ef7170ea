// One column of a batch, once it is checked and brought to a form that the readers know.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/scratch.h"
#include "core/schema/rules.h"
#include "core/table/text_column.h"

namespace gbt {

// Most columns are read where they lie. Those that are packed, encoded, misaligned or in another
// unit are decoded once, into memory that this owns.
struct InputColumn {
  // The caller's memory that it was read from.
  struct Source {
    Column values;
    int64_t size;
  };

  // Every row is null, and so it suits any feature.
  static InputColumn AllNull() {
    InputColumn column;
    column.unit = kUnknownUnit;
    column.validity = Validity::AllNull();
    return column;
  }

  template <class T>
  T* Allocate(int64_t count) {
    return owned.emplace_back().Reserve<T>(count);
  }

  // Gives it a flag for each row, set where the row is not null, for the caller to clear more of.
  uint8_t* OwnValidity(int64_t rows);

  static constexpr uint8_t kFalse = 0;

  gbt_unit unit = GBT_UNIT_NUMBER;
  Validity validity;
  Column numbers{&kFalse, TENSOR_BOOL, 0};  // Of a column of text, these mean nothing.
  const Rules* missing_numbers = nullptr;   // Rules whose missing values are still among them.
  std::optional<TextColumn> text;
  std::vector<Source> sources;
  std::vector<Scratch> owned;
};

// These refuse with the row, and with a message that goes on from the column's name.

// Gives a column of text its checked offsets. `size` is that of the bytes, where it is known.
template <class Offset>
OffsetTexts<Offset> CheckedOffsets(const char* bytes, std::optional<int64_t> size,
                                   const Offset* offsets, int64_t rows);

// What becomes of a time that lies between two ticks of its feature's unit.
enum class BetweenTicks : uint8_t { kRefuse, kRoundUp, kRoundDown };

class TimeConversion {
 public:
  TimeConversion(gbt_unit from, gbt_unit to, BetweenTicks between)
      : from_(from), to_(to), between_(between), convert_(from, to) {}

  // Refuses a time that is not whole, or that overflows.
  int64_t operator()(Number time, int64_t row) const;

 private:
  gbt_unit from_;
  gbt_unit to_;
  BetweenTicks between_;
  TickConverter convert_;
};

// Brings times to a unit that they convert to.
void ConvertTimes(InputColumn& column, int64_t rows, gbt_unit unit, BetweenTicks between);

// For a number that is no category of a feature in this unit: a fraction, or any number for text.
[[noreturn]] void RefuseCategory(Number number, gbt_unit unit, int64_t row);

// Makes whole numbers the categories of a feature in this unit.
void ConvertToCategories(InputColumn& column, int64_t rows, gbt_unit unit);

}  // namespace gbt
