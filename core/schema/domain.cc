#include "core/schema/domain.h"

#include <cmath>
#include <limits>
#include <utility>

#include "core/base/error.h"

namespace gbt {
namespace {

template <class T>
int Compare(T a, T b) {
  return static_cast<int>(a > b) - static_cast<int>(a < b);
}

// The nearest To, and on which side of it `value` lies.
template <class To, class From>
std::pair<To, int> Nearest(From value) {
  using Limits = std::numeric_limits<To>;
  if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
    if (std::cmp_less(value, Limits::min())) return {Limits::min(), -1};
    if (std::cmp_greater(value, Limits::max())) return {Limits::max(), 1};
    return {static_cast<To>(value), 0};
  } else if constexpr (std::is_integral_v<To>) {
    // The maximum rounds up to a power of two, which is the first value out of range.
    if (value >= static_cast<From>(Limits::max())) return {Limits::max(), 1};
    if (value < static_cast<From>(Limits::min())) return {Limits::min(), -1};
    return {static_cast<To>(value), Compare(value, std::trunc(value))};
  } else if constexpr (std::is_integral_v<From>) {
    const auto rounded = static_cast<To>(value);
    const auto [back, side] = Nearest<From>(rounded);
    return {rounded, back != value ? Compare(value, back) : -side};
  } else {
    const auto rounded = static_cast<To>(value);
    return {rounded, Compare<double>(value, rounded)};
  }
}

}  // namespace

const char* Holders::Describe() const {
  switch (bits_) {
    case kFloat32 | kFloat64:
      return "float32";
    case kFloat64:
      return "float64";
    case kInt64:
      return "int64";
    case kUint64:
      return "uint64";
    case kFloat64 | kInt64:
      return "int32 (held as float64)";
    case kFloat32 | kFloat64 | kInt64:
      return "int8 or int16 (held as float32)";
    default:
      return "uint32 or narrower";
  }
}

void CheckJoinable(Holders held, Holders added, int64_t feature) {
  if ((held & added).empty()) {
    Fail(GBT_TYPE_MISMATCH, "feature ", feature, " has seen ", held.Describe(),
         " and is now given ", added.Describe(), ", but no type holds both without loss");
  }
}

Place PlaceExactly(int64_t key, Domain from, Domain to) {
  if (from == to) return {key, 0};
  return simd::VisitDomain(from, [&]<class From>(From) {
    return simd::VisitDomain(to, [&]<class To>(To) {
      const auto [nearest, side] = Nearest<To>(simd::ValueOf<From>(key));
      return Place{simd::KeyOf(nearest), side};
    });
  });
}

bool HoldsKey(Holders holders, int64_t key) {
  const Domain domain = holders.first();
  if (!simd::VisitDomain(domain, [&]<class T>(T) { return simd::IsValueKey<T>(key); }))
    return false;
  const auto fits = [&](uint8_t bit, Domain other) {
    return (holders.bits() & bit) == 0 || PlaceExactly(key, domain, other).side == 0;
  };
  return fits(Holders::kInt64, Domain::kInt64) && fits(Holders::kUint64, Domain::kUint64);
}

std::string ValueText(int64_t key, Domain domain) {
  return simd::VisitDomain(domain, [&]<class T>(T) { return Text(simd::ValueOf<T>(key)); });
}

}  // namespace gbt
