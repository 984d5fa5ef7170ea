#include "core/cuts/midway.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace gbt {
namespace {

template <class T>
T Finite(T value) {
  return std::clamp(value, std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max());
}

template <class T>
T Middle(T low, T high) {
  const T middle = std::midpoint(Finite(low), Finite(high));
  return middle < high ? middle : low;  // Adjacent floats have nothing between them.
}

// Between two whole numbers, a whole middle is itself a likely value, such as a count that training
// did not see. The boundary steps just below it, by enough to tell in either width.
template <class T>
T ClearOfWholeNumbers(T low, T middle, T high) {
  const auto is_small_whole = [](T value) {
    return std::abs(value) < 0x1p22 && value == std::trunc(value);
  };
  if (!is_small_whole(low) || !is_small_whole(middle) || !is_small_whole(high)) return middle;
  return simd::ValueOf<float>(simd::KeyOf(static_cast<float>(middle)) - 1);
}

}  // namespace

int64_t Midway(int64_t below, int64_t above, Domain domain) {
  return simd::VisitDomain(domain, [&]<class T>(T) -> int64_t {
    const T low = simd::ValueOf<T>(below);
    const T high = simd::ValueOf<T>(above);
    const auto is_high_as_float32 = [=](T value) {
      return static_cast<float>(value) == static_cast<float>(high);
    };
    T middle = Middle(low, high);
    if constexpr (std::is_floating_point_v<T>) middle = ClearOfWholeNumbers(low, middle, high);
    // Float32 input meets a float64 boundary in float32, where `high` must still pass it.
    if (std::is_same_v<T, double> && !is_high_as_float32(low)) {
      while (is_high_as_float32(middle)) middle = Middle(low, middle);
    }
    return simd::KeyOf(middle);
  });
}

int64_t PartWay(int64_t below, int64_t above, double fraction, Domain domain) {
  return simd::VisitDomain(domain, [&]<class T>(T) -> int64_t {
    if constexpr (std::is_integral_v<T>) {
      const auto distance = static_cast<double>(static_cast<uint64_t>(above) - below);
      return static_cast<int64_t>(below + static_cast<uint64_t>(fraction * distance));
    } else {
      const double low = Finite(simd::ValueOf<T>(below));
      const double high = Finite(simd::ValueOf<T>(above));
      const auto between = static_cast<T>((1 - fraction) * low + fraction * high);
      return std::clamp<int64_t>(simd::KeyOf(between), below, above);
    }
  });
}

}  // namespace gbt
