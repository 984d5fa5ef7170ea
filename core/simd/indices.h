#pragma once

#include <cstdint>
#include <span>

namespace gbt::simd {

// The position of the first index that is negative or at least `rows`, or else their number.
int64_t FindOutside(std::span<const int32_t> indices, int64_t rows);
int64_t FindOutside(std::span<const int64_t> indices, int64_t rows);

void Widen(std::span<const int32_t> indices, int64_t* wide);

}  // namespace gbt::simd
