#include "core/schema/scalar.h"

#include <charconv>

#include "core/base/error.h"
#include "core/schema/units.h"

namespace gbt {

gbt_scalar ScalarOf(Number number, gbt_unit unit) {
  const gbt_value value = ValueFor(number.key, number.domain);
  if (number.domain == Domain::kInt64) return {GBT_INT64, unit, {.int64 = value.as.int64}};
  if (number.domain == Domain::kUint64) return {GBT_UINT64, unit, {.uint64 = value.as.uint64}};
  return {
      number.domain == Domain::kFloat32 ? GBT_FLOAT32 : GBT_FLOAT64, unit, {.real = value.as.real}};
}

void CheckScalar(const gbt_scalar& scalar) {
  if (scalar.type < GBT_MISSING || scalar.type > GBT_TEXT)
    Fail(GBT_INVALID_ARGUMENT, ".type is the unknown type ", scalar.type);
  CheckIsUnit(scalar.unit, ".unit");
  if (scalar.type != GBT_TEXT) return;
  if (scalar.unit != 0) Fail(GBT_INVALID_ARGUMENT, " is text, which has no unit");
  CheckText(scalar.as.text);
}

void CheckText(gbt_text text) {
  if (text.size < 0 || (text.data == nullptr && text.size > 0)) {
    Fail(GBT_INVALID_ARGUMENT, " has the size ", text.size,
         text.size > 0 ? ", but its data is NULL" : "");
  }
}

std::optional<Digits> Digits::Of(Number number) {
  const auto spell = [](auto whole) {
    Digits digits;
    char* const first = digits.digits_.data();
    digits.size_ = std::to_chars(first, first + digits.digits_.size(), whole).ptr - first;
    return digits;
  };
  if (const std::optional<int64_t> whole = number.AsInt64()) return spell(*whole);
  const Place place = PlaceIn(Domain::kUint64, number.domain, number.key);
  if (place.side != 0) return std::nullopt;
  return spell(simd::ValueOf<uint64_t>(place.key));
}

}  // namespace gbt
