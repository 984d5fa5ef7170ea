// Integer arithmetic on sizes that come from the caller.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/error.h"

namespace gbt {

inline int64_t CheckedAdd(int64_t a, int64_t b, std::string_view what) {
  int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) {
    Fail(GBT_LIMIT_EXCEEDED, what, " overflows 64 bits: ", a, " + ", b);
  }
  return sum;
}

inline int64_t CheckedMultiply(int64_t a, int64_t b, std::string_view what) {
  int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) {
    Fail(GBT_LIMIT_EXCEEDED, what, " overflows 64 bits: ", a, " * ", b);
  }
  return product;
}

// For a >= 0 and b > 0.
constexpr int64_t DivideRoundingUp(int64_t a, int64_t b) { return a / b + (a % b != 0 ? 1 : 0); }

constexpr int64_t RoundUp(int64_t a, int64_t multiple) {
  return DivideRoundingUp(a, multiple) * multiple;
}

}  // namespace gbt
