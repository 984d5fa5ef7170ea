// What values count, and converting between units that differ only in their tick.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "gbtkit/feature.h"

namespace gbt {

// Besides a gbt_unit, a column or a feature may have one of these. The numbers are saved.
inline constexpr gbt_unit kUnknownUnit = 0;    // Nothing has said yet, so it agrees with any other.
inline constexpr gbt_unit kTextUnit = 64;      // Categories.
inline constexpr gbt_unit kCategoryUnit = 65;  // Categories, which may come as whole numbers too.

constexpr bool IsCategorical(gbt_unit unit) { return unit == kTextUnit || unit == kCategoryUnit; }
constexpr bool IsTime(gbt_unit unit) {
  return unit > GBT_UNIT_NUMBER && unit <= GBT_UNIT_TIME_OF_DAY_NANOS;
}

// A caller's unit, where zero means a plain number.
constexpr gbt_unit UnitOrNumber(gbt_unit unit) { return unit != 0 ? unit : GBT_UNIT_NUMBER; }

// Refuses a number that is neither a gbt_unit nor zero. `name` is what has it.
void CheckIsUnit(gbt_unit unit, std::string_view name);

// Such as "timestamp[ms] with a time zone".
std::string NameOfUnit(gbt_unit unit);

enum class Clock : uint8_t { kNone, kDate, kLocal, kZoned, kDuration, kTimeOfDay };

// Times convert to those of the same clock.
Clock ClockOf(gbt_unit unit);
int64_t NanosPerTick(gbt_unit time);

inline bool Converts(gbt_unit a, gbt_unit b) { return IsTime(a) && ClockOf(a) == ClockOf(b); }
inline gbt_unit FinerOf(gbt_unit a, gbt_unit b) {
  return NanosPerTick(a) <= NanosPerTick(b) ? a : b;
}

// A time in another unit: the tick at or before it.
struct Ticks {
  int64_t floor;
  bool is_exact;
};

class TickConverter {
 public:
  TickConverter(gbt_unit from, gbt_unit to);

  // Nothing if it overflows.
  std::optional<Ticks> operator()(int64_t ticks) const {
    if (divisor_ > 1)
      return Ticks{ticks / divisor_ - (ticks % divisor_ < 0 ? 1 : 0), ticks % divisor_ == 0};
    if (__builtin_mul_overflow(ticks, factor_, &ticks)) return std::nullopt;
    return Ticks{ticks, true};
  }

  int64_t factor() const { return factor_; }

 private:
  int64_t factor_;
  int64_t divisor_;
};

// For people, such as "2013-06-01 05:00:00Z" or "90 s".
std::string TimeText(int64_t ticks, gbt_unit unit);

}  // namespace gbt
