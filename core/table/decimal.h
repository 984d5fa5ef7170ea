// Arrow's decimals as numbers that a feature can hold.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gbt {

// Each is a little-endian integer of `width` bytes (4, 8, 16 or 32), times 10^-scale. They need not
// be aligned.
struct Decimals {
  const std::byte* bytes;
  int32_t width;
  int32_t scale;
};

// For a scale that is not positive. Writes decimal `row` if it fits, and returns whether it did.
bool ToInt64(Decimals decimals, int64_t row, int64_t& whole);

// Writes the nearest double to each.
void ToDoubles(Decimals decimals, int64_t rows, double* nearest);

}  // namespace gbt
