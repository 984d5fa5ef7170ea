#pragma once

#include <hwy/cache_control.h>

#include <bit>
#include <cstddef>
#include <cstdint>

#include "core/simd/loop_nest.h"

namespace gbt::simd {

// Asks the cache for a line that may lie beyond the end of the data.
HWY_INLINE void PrefetchPast(const void* data, size_t offset) {
  hwy::Prefetch(std::bit_cast<const std::byte*>(std::bit_cast<uintptr_t>(data) + offset));
}

// Asks the cache for these bytes. It must be inlined: GCC sees no effect in a function that only
// prefetches, and drops its calls.
HWY_INLINE void PrefetchBytes(const std::byte* data, int64_t bytes) {
  for (int64_t i = 0; i < bytes; i += kCacheLine) hwy::Prefetch(data + i);
  hwy::Prefetch(data + bytes - 1);
}

// The same for the first `bytes` of rows `begin` up to `end`, which are `stride` bytes apart.
HWY_INLINE void PrefetchRows(const std::byte* data, int64_t stride, int64_t begin, int64_t end,
                             int64_t bytes) {
  if (stride > 0 && stride <= kCacheLine) {
    for (int64_t i = begin * stride; i < end * stride; i += kCacheLine) hwy::Prefetch(data + i);
    return;
  }
  for (int64_t row = begin; row < end; ++row) PrefetchBytes(data + row * stride, bytes);
}

}  // namespace gbt::simd
