#include "core/cuts/midway.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

namespace gbt {
namespace {

// Dropped values may lie anywhere in their interval, so a boundary stays this part of it from one
// end. That clears any noise and takes in few of them. It is irrational, so that the boundary falls
// on no grid that the data lies on.
constexpr double kMargin = std::numbers::sqrt2 / 64;

template <class T>
T Finite(T value) {
  return std::clamp(value, std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max());
}

template <class T>
T Middle(T low, T high) {
  if constexpr (std::is_floating_point_v<T>) {
    // The usual case, in which the sum cannot overflow, needs none of the care below.
    const T middle = (low + high) / 2;
    if (std::max(-low, high) <= std::numeric_limits<T>::max() / 2)
      return middle < high ? middle : low;
  }
  const T middle = std::midpoint(Finite(low), Finite(high));
  return middle < high ? middle : low;  // Adjacent floats have nothing between them.
}

float Float32Below(double value) {
  return simd::ValueOf<float>(simd::KeyOf(static_cast<float>(value)) - 1);
}

// Between two whole numbers, a whole middle is itself a likely value, such as a count that training
// did not see. The boundary steps just below it, by enough to tell in either width.
template <class T>
T MiddleClearOfWholeNumbers(T low, T high) {
  const T middle = Middle(low, high);
  if constexpr (std::is_floating_point_v<T>) {
    const auto is_whole = [](T value) {
      return std::abs(value) < 0x1p22 && value == static_cast<T>(static_cast<int32_t>(value));
    };
    if (is_whole(middle) && is_whole(low) && is_whole(high)) return Float32Below(middle);
  }
  return middle;
}

template <class T>
int64_t PartWay(Interval interval, double fraction) {
  if constexpr (std::is_integral_v<T>) {
    const auto width = static_cast<double>(static_cast<uint64_t>(interval.above) - interval.below);
    return static_cast<int64_t>(interval.below + static_cast<uint64_t>(fraction * width));
  } else {
    const double low = Finite(simd::ValueOf<T>(interval.below));
    const double high = Finite(simd::ValueOf<T>(interval.above));
    return simd::KeyOf(static_cast<T>((1 - fraction) * low + fraction * high));
  }
}

// There is a key between the ends, and each side's boundary leaves room for the other's.
template <class T>
T BesideDropped(Interval interval) {
  const auto [below, above, dropped] = interval;
  // Two keys at least, where the margin would round to nothing, unless that is much of the
  // interval.
  const auto keys =
      static_cast<int64_t>(std::min<uint64_t>(2, (static_cast<uint64_t>(above) - below) / 16));
  return simd::ValueOf<T>(
      dropped == Interval::Dropped::kAboveCut
          ? std::clamp(PartWay<T>(interval, kMargin), below + keys, above - 2)
          : std::clamp(PartWay<T>(interval, 1 - kMargin), below + 1, above - 1 - keys));
}

// Float32 input meets a float64 boundary in float32, where `high` must still pass it.
double ApartAsFloat32(double low, double boundary, double high) {
  const auto is_high = [=](double value) {
    return static_cast<float>(value) == static_cast<float>(high);
  };
  if (is_high(low)) return boundary;
  while (is_high(boundary)) boundary = Middle(std::max<double>(low, Float32Below(high)), boundary);
  return boundary;
}

}  // namespace

[[gnu::flatten]] int64_t Midway(Interval interval, Domain domain) {
  return simd::VisitDomain(domain, [&]<class T>(T) -> int64_t {
    const T low = simd::ValueOf<T>(interval.below);
    const T high = simd::ValueOf<T>(interval.above);
    T boundary = interval.dropped == Interval::Dropped::kNone ? MiddleClearOfWholeNumbers(low, high)
                                                              : BesideDropped<T>(interval);
    if constexpr (std::is_same_v<T, double>) boundary = ApartAsFloat32(low, boundary, high);
    return simd::KeyOf(boundary);
  });
}

}  // namespace gbt
