#include "core/table/input_column.h"

#include <algorithm>
#include <utility>

#include "core/base/error.h"

namespace gbt {
namespace {

// Calls take(row, number) for each row that has one, and makes the NaNs null.
template <class Take>
void ForEachNumber(InputColumn& column, int64_t rows, uint8_t* valid, const Take& take) {
  const Column given = column.numbers;
  simd::VisitRealType(given.dtype, [&]<class From>(From) {
    // An integer that is narrower than 64 bits is an int64.
    using T =
        std::conditional_t<simd::kIsFloat<From>, double,
                           std::conditional_t<std::is_same_v<From, uint64_t>, uint64_t, int64_t>>;
    constexpr Domain kDomain = simd::kIsFloat<From>          ? Domain::kFloat64
                               : std::is_same_v<T, uint64_t> ? Domain::kUint64
                                                             : Domain::kInt64;
    for (int64_t row = 0; row < rows; ++row) {
      const From value = static_cast<const From*>(given.data)[row * given.stride];
      if (simd::IsNan(value)) valid[row] = 0;
      if (valid[row] != 0) take(row, Number{kDomain, simd::KeyOf(simd::ConvertValue<T>(value))});
    }
  });
}

// Whole numbers of a narrow range become indices into a dictionary of that range.
void EncodeAsDictionary(InputColumn& column, TextColumn& text, const int64_t* keys, int64_t rows,
                        int64_t least, int32_t size) {
  auto* indices = column.Allocate<int32_t>(rows);
  for (int64_t row = 0; row < rows; ++row)
    indices[row] = static_cast<int32_t>(static_cast<uint64_t>(keys[row]) - least);
  auto* entries = column.Allocate<int64_t>(size);
  for (int32_t i = 0; i < size; ++i) entries[i] = least + i;
  text.dictionary = {{indices, TENSOR_INT32, 1}, size, {}};
  std::get<WholeNumbers>(text.texts).keys = entries;
}

}  // namespace

uint8_t* InputColumn::OwnValidity(int64_t rows) {
  auto* flags = Allocate<uint8_t>(rows);
  std::fill_n(flags, rows, 1);
  validity.ForEachNull(0, rows, [=](int64_t row) { flags[row] = 0; });
  validity = Validity(Column{flags, TENSOR_BOOL, 1});
  return flags;
}

template <class Offset>
OffsetTexts<Offset> CheckedOffsets(const char* bytes, std::optional<int64_t> size,
                                   const Offset* offsets, int64_t rows) {
  // The sign of any difference, or of any offset, shows a fault. Only then is it looked for.
  auto signs = static_cast<std::make_unsigned_t<Offset>>(offsets[0]);
  for (int64_t row = 0; row < rows; ++row) {
    const std::make_unsigned_t<Offset> end = offsets[row + 1];
    signs |= end | (end - offsets[row]);
  }
  const int64_t limit = bytes == nullptr ? 0 : size.value_or(INT64_MAX);
  if (static_cast<Offset>(signs) >= 0 && offsets[rows] <= limit)
    return {bytes != nullptr ? bytes : "", offsets[rows], offsets};
  if (offsets[0] < 0)
    Fail(GBT_INVALID_ARGUMENT, Culprit{.row = 0}, " starts at the negative offset ", offsets[0],
         " in row 0");
  for (int64_t row = 0; row < rows; ++row) {
    if (offsets[row + 1] < offsets[row]) {
      Fail(GBT_INVALID_ARGUMENT, Culprit{.row = row}, " has offsets that fall in row ", row,
           ", from ", offsets[row], " to ", offsets[row + 1]);
    }
    if (offsets[row + 1] > limit) {
      Fail(GBT_OUT_OF_RANGE, Culprit{.row = row}, " has the offset ", offsets[row + 1],
           " at the end of row ", row, ", but only ", limit, " bytes");
    }
  }
  Fail(GBT_OUT_OF_RANGE, " has the offset ", offsets[0], ", but only ", limit, " bytes");
}

template OffsetTexts<int32_t> CheckedOffsets(const char*, std::optional<int64_t>, const int32_t*,
                                             int64_t);
template OffsetTexts<int64_t> CheckedOffsets(const char*, std::optional<int64_t>, const int64_t*,
                                             int64_t);

int64_t TimeConversion::operator()(Number time, int64_t row) const {
  const std::optional<int64_t> whole = time.AsInt64();
  const std::optional<Ticks> ticks = whole.and_then(convert_);
  if (ticks && ticks->is_exact) return ticks->floor;
  if (ticks && between_ != BetweenTicks::kRefuse)
    return ticks->floor + (between_ == BetweenTicks::kRoundUp ? 1 : 0);
  Fail(whole && !ticks ? GBT_LIMIT_EXCEEDED : GBT_TYPE_MISMATCH, Culprit{.row = row}, " has the ",
       NameOfUnit(from_), " ", ValueText(time.key, time.domain), " in row ", row, ", which ",
       !whole   ? "is not a whole number that converts to "
       : !ticks ? "overflows "
                : "lies between the ticks of ",
       NameOfUnit(to_));
}

void ConvertTimes(InputColumn& column, int64_t rows, gbt_unit unit, BetweenTicks between) {
  const TimeConversion convert(column.unit, unit, between);
  uint8_t* const valid = column.OwnValidity(rows);
  auto* const converted = column.Allocate<int64_t>(rows);
  std::fill_n(converted, rows, 0);
  // A time that was rounded may land on a missing value, so those are taken out here.
  const Rules* const rules = std::exchange(column.missing_numbers, nullptr);
  ForEachNumber(column, rows, valid, [&](int64_t row, Number time) {
    if (rules != nullptr && rules->IsMissing(time, column.unit)) {
      valid[row] = 0;
    } else {
      converted[row] = convert(time, row);
    }
  });
  column.numbers = {converted, TENSOR_INT64, 1};
  column.unit = unit;
}

void RefuseCategory(Number number, gbt_unit unit, int64_t row) {
  Fail(GBT_TYPE_MISMATCH, Culprit{.row = row}, " has the number ",
       ValueText(number.key, number.domain), " in row ", row,
       unit == kCategoryUnit
           ? ", but a category must be text or a whole number of 64 bits"
           : ", but its feature holds text: give text, or a spec that makes it categorical");
}

void ConvertToCategories(InputColumn& column, int64_t rows, gbt_unit unit) {
  uint8_t* const valid = column.OwnValidity(rows);
  const Domain domain = column.numbers.dtype == TENSOR_UINT64 ? Domain::kUint64 : Domain::kInt64;
  auto* const keys = column.Allocate<int64_t>(rows);
  std::fill_n(keys, rows, 0);
  const Rules* const rules = std::exchange(column.missing_numbers, nullptr);
  int64_t least = INT64_MAX;
  int64_t most = INT64_MIN;
  ForEachNumber(column, rows, valid, [&](int64_t row, Number number) {
    const Place place =
        number.domain == domain ? Place{number.key, 0} : PlaceIn(domain, number.domain, number.key);
    if (place.side == 0 && unit == kCategoryUnit) {
      least = std::min(least, keys[row] = place.key);
      most = std::max(most, place.key);
    } else if (rules != nullptr && rules->IsMissing(number, GBT_UNIT_NUMBER)) {
      valid[row] = 0;
    } else {
      RefuseCategory(number, unit, row);
    }
  });
  TextColumn& text = column.text.emplace(WholeNumbers{keys, domain}, column.validity);
  column.unit = kTextUnit;
  const uint64_t range = static_cast<uint64_t>(most) - least;
  if (least <= most && range < static_cast<uint64_t>(std::min<int64_t>(rows, 1 << 16))) {
    EncodeAsDictionary(column, text, keys, rows, least, static_cast<int32_t>(range + 1));
  }
}

}  // namespace gbt
