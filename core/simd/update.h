#pragma once

#include <cstdint>

namespace gbt::simd {

// What becomes of each lane of a destination. Integer sums wrap, so signs do not matter. Float sums
// are rounded once, to nearest, and any that is NaN is the positive quiet NaN with no payload.
enum class Update : int8_t {
  kReplace,
  kAdd8,
  kAdd16,
  kAdd32,
  kAdd64,
  kAddFloat16,
  kAddBfloat16,
  kAddFloat32,
  kAddFloat64,
};

}  // namespace gbt::simd
