#include "core/schema/units.h"

#include <algorithm>
#include <array>
#include <chrono>

#include "core/base/error.h"

namespace gbt {
namespace {

constexpr int64_t kNanosPerSecond = 1'000'000'000;
constexpr int64_t kNanosPerDay = 86'400 * kNanosPerSecond;

// From GBT_UNIT_LOCAL_SECONDS on, each clock has four units: seconds down to nanoseconds.
constexpr std::array kTickNames = {"s", "ms", "us", "ns"};
int TickIndex(gbt_unit unit) { return (unit - GBT_UNIT_LOCAL_SECONDS) % 4; }

std::string Padded(int64_t number, size_t digits) {
  const std::string text = Text(number);
  return number < 0 ? text : std::string(digits - std::min(digits, text.size()), '0') + text;
}

std::string TimeOfDayText(int64_t nanos) {
  const int64_t seconds = nanos / kNanosPerSecond;
  std::string fraction = "." + Padded(nanos % kNanosPerSecond, 9);
  fraction.resize(fraction.find_last_not_of(".0") + 1);
  return Text(Padded(seconds / 3600, 2), ":", Padded(seconds / 60 % 60, 2), ":",
              Padded(seconds % 60, 2), fraction);
}

}  // namespace

void CheckIsUnit(gbt_unit unit, std::string_view name) {
  if (unit < 0 || unit > GBT_UNIT_TIME_OF_DAY_NANOS)
    Fail(GBT_INVALID_ARGUMENT, name, " is the unknown unit ", unit);
}

std::string NameOfUnit(gbt_unit unit) {
  switch (ClockOf(unit)) {
    case Clock::kNone:
      return IsCategorical(unit) ? "text" : "plain numbers";
    case Clock::kDate:
      return unit == GBT_UNIT_DATE_DAYS ? "date32" : "date64";
    case Clock::kLocal:
      return Text("timestamp[", kTickNames[TickIndex(unit)], "]");
    case Clock::kZoned:
      return Text("timestamp[", kTickNames[TickIndex(unit)], "] with a time zone");
    case Clock::kDuration:
      return Text("duration[", kTickNames[TickIndex(unit)], "]");
    default:
      return Text("time of day[", kTickNames[TickIndex(unit)], "]");
  }
}

Clock ClockOf(gbt_unit unit) {
  if (!IsTime(unit)) return Clock::kNone;
  if (unit < GBT_UNIT_LOCAL_SECONDS) return Clock::kDate;
  return static_cast<Clock>(static_cast<int>(Clock::kLocal) + (unit - GBT_UNIT_LOCAL_SECONDS) / 4);
}

int64_t NanosPerTick(gbt_unit time) {
  constexpr std::array<int64_t, 4> kNanos = {kNanosPerSecond, 1'000'000, 1000, 1};
  if (time == GBT_UNIT_DATE_DAYS) return kNanosPerDay;
  return kNanos[time == GBT_UNIT_DATE_MILLIS ? 1 : TickIndex(time)];
}

TickConverter::TickConverter(gbt_unit from, gbt_unit to)
    : factor_(std::max<int64_t>(NanosPerTick(from) / NanosPerTick(to), 1)),
      divisor_(NanosPerTick(to) / NanosPerTick(from)) {}

std::string TimeText(int64_t ticks, gbt_unit unit) {
  const Clock clock = ClockOf(unit);
  if (clock == Clock::kDuration) return Text(ticks, " ", kTickNames[TickIndex(unit)]);
  const int64_t per_day = kNanosPerDay / NanosPerTick(unit);
  const int64_t day = ticks / per_day - (ticks % per_day < 0 ? 1 : 0);
  const int64_t nanos = (ticks % per_day + per_day) % per_day * NanosPerTick(unit);
  // std::chrono's calendar ends near year 32,767.
  const bool has_spelling =
      clock == Clock::kTimeOfDay ? day == 0 : day > -11'000'000 && day < 11'000'000;
  if (!has_spelling) return Text(ticks);
  if (clock == Clock::kTimeOfDay) return TimeOfDayText(nanos);
  const std::chrono::year_month_day date(std::chrono::sys_days(std::chrono::days{day}));
  std::string date_text = Text(Padded(static_cast<int>(date.year()), 4), "-",
                               Padded(static_cast<unsigned>(date.month()), 2), "-",
                               Padded(static_cast<unsigned>(date.day()), 2));
  if (clock == Clock::kDate && nanos == 0) return date_text;
  return Text(date_text, " ", TimeOfDayText(nanos), clock == Clock::kZoned ? "Z" : "");
}

}  // namespace gbt
