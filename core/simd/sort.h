#pragma once

#include <cstdint>

#include "core/simd/highway_base.h"

namespace gbt::simd {

// Sorts ascending. T is int32_t, int64_t or hwy::uint128_t.
template <class T>
void Sort(T* items, int64_t count);

}  // namespace gbt::simd
