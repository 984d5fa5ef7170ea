#pragma once

#include <hwy/base.h>

#include <cstdint>

namespace gbt::simd {

// Sorts ascending. T is int32_t, int64_t or hwy::uint128_t.
template <class T>
void Sort(T* items, int64_t count);

}  // namespace gbt::simd
