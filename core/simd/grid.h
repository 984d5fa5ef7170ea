// Dealing a block's keys into cells, in order, by arithmetic alone.
#pragma once

#include <cstdint>

namespace gbt::simd {

enum class Scale : uint8_t {
  kLinear,     // In the keys.
  kFromZero,   // Logarithmic in the magnitudes of floats.
  kFromLeast,  // Logarithmic in how far values are above the least.
};

// A key's distance from `least` is measured on a scale that never reverses two keys, and a cell
// spans a distance of 2^shift. But `least` has the first cell to itself, and `most` has the last.
template <class Key>
struct Grid {
  Key least;
  Key most;
  bool are_floats = false;
  Scale scale = Scale::kLinear;
  Key knee = 0;  // The bits of a float, below which a logarithmic scale is linear.
  int shift = 0;
};

// Keys are from `least` to `most`.
template <class Key>
uint64_t DistanceOf(Grid<Key> grid, Key key);

// Both arrays have Scratch's padding.
template <class Key>
void FindCells(Grid<Key> grid, const Key* keys, int64_t count, int32_t* cells);

}  // namespace gbt::simd
