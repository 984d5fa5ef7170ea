// The oracle for additions: one element at a time, with none of the library's code.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "gbtkit/tensor.h"

namespace gbt::test {

// A 16-bit float with this many bits of fraction.
template <int kFraction>
struct Half {
  static constexpr int kBias = (1 << (14 - kFraction)) - 1;
  static constexpr int kInfinity = 0x7FFF >> kFraction << kFraction;

  double Value() const {
    const int magnitude = bits & 0x7FFF;
    const int exponent = std::max(magnitude >> kFraction, 1);
    double value =
        std::ldexp(magnitude - ((exponent - 1) << kFraction), exponent - kBias - kFraction);
    if (magnitude >= kInfinity) value = magnitude == kInfinity ? INFINITY : NAN;
    return bits == magnitude ? value : -value;
  }

  friend Half operator+(Half a, Half b) {
    const double sum = a.Value() + b.Value();
    if (std::isnan(sum)) return {kInfinity | 1 << (kFraction - 1)};
    const double size = std::min(std::abs(sum), std::ldexp(1, kBias + 1));
    const int exponent = std::max(std::ilogb(size), 1 - kBias);
    const auto units = static_cast<int>(std::nearbyint(std::ldexp(size, kFraction - exponent)));
    const int magnitude = ((exponent + kBias - 1) << kFraction) + units;
    return {static_cast<uint16_t>(magnitude | (std::signbit(sum) ? 0x8000 : 0))};
  }

  uint16_t bits;
};

template <class T, size_t kParts = 1>
void AddParts(void* out, const void* in) {
  for (size_t at = 0; at < kParts * sizeof(T); at += sizeof(T)) {
    T a{};
    T b{};
    std::memcpy(&a, static_cast<const char*>(out) + at, sizeof a);
    std::memcpy(&b, static_cast<const char*>(in) + at, sizeof b);
    auto sum = static_cast<T>(a + b);
    if constexpr (std::numeric_limits<T>::has_quiet_NaN) {
      if (std::isnan(sum)) sum = std::numeric_limits<T>::quiet_NaN();
    }
    std::memcpy(static_cast<char*>(out) + at, &sum, sizeof sum);
  }
}

// *out += *in, or *out = *in
inline void UpdateElement(bool adds, tensor_dtype dtype, void* out, const void* in) {
  const int64_t size = tensor_dtype_size(dtype);
  if (!adds) return static_cast<void>(std::memcpy(out, in, size));
  if (dtype == TENSOR_FLOAT16) return AddParts<Half<10>>(out, in);
  if (dtype == TENSOR_BFLOAT16) return AddParts<Half<7>>(out, in);
  if (dtype == TENSOR_FLOAT32) return AddParts<float>(out, in);
  if (dtype == TENSOR_FLOAT64) return AddParts<double>(out, in);
  if (dtype == TENSOR_COMPLEX64) return AddParts<float, 2>(out, in);
  if (dtype == TENSOR_COMPLEX128) return AddParts<double, 2>(out, in);
  if (size == 1) return AddParts<uint8_t>(out, in);
  if (size == 2) return AddParts<uint16_t>(out, in);
  if (size == 4) return AddParts<uint32_t>(out, in);
  AddParts<uint64_t>(out, in);
}

}  // namespace gbt::test
