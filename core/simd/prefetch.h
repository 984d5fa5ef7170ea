#pragma once

#include <hwy/cache_control.h>

#include <cstddef>
#include <cstdint>

#include "core/simd/loop_nest.h"

namespace gbt::simd {

// Asks the cache for the first `bytes` of rows `begin` up to `end`, which are `stride` bytes apart.
// It must be inlined: GCC sees no effect in a function that only prefetches, and drops its calls.
HWY_INLINE void PrefetchRows(const std::byte* data, int64_t stride, int64_t begin, int64_t end,
                             int64_t bytes) {
  if (stride > 0 && stride <= kCacheLine) {
    for (int64_t i = begin * stride; i < end * stride; i += kCacheLine) hwy::Prefetch(data + i);
    return;
  }
  for (int64_t row = begin; row < end; ++row) {
    for (int64_t i = 0; i < bytes; i += kCacheLine) hwy::Prefetch(data + row * stride + i);
    hwy::Prefetch(data + row * stride + bytes - 1);
  }
}

}  // namespace gbt::simd
