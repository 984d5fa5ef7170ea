#pragma once

#include <cstddef>
#include <cstdint>

namespace gbt::simd {

// Contiguous indices of either type, read where they lie.
struct IndexList {
  const void* data;
  int64_t size;
  bool wide;  // Whether they are int64, and not int32.

  int64_t operator[](int64_t i) const {
    return wide ? static_cast<const int64_t*>(data)[i] : static_cast<const int32_t*>(data)[i];
  }

  IndexList Part(int64_t begin, int64_t end) const {
    return {static_cast<const std::byte*>(data) + begin * (wide ? 8 : 4), end - begin, wide};
  }
};

// The position of the first index that is negative or at least `rows`, or else their number.
int64_t FindOutside(IndexList indices, int64_t rows);

}  // namespace gbt::simd
