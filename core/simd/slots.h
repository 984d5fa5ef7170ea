// Finding keys in a table whose cells come in pages, and counting them there.
#pragma once

#include <cstdint>

#include "core/base/exact_sum.h"

namespace gbt::simd {

inline constexpr int kPageBits = 7;

// Says where the page of each range of 2^(shift + kPageBits) keys is, from range number `origin`
// on.
struct Directory {
  const int32_t* starts;  // Each page's first slot. starts[size] stands for every other range.
  int64_t size;
  int64_t origin;  // It is a Key.
  int shift;       // Less than the bits of a Key.
};

// Writes the start of each key's page, plus its cell within the page. Returns true only if no start
// was negative. Both arrays have Scratch's padding.
template <class Key>
bool Slots(const Directory& directory, const Key* keys, int64_t count, int32_t* slots);

// A cell keeps only the lowest bits of its extreme keys, as its place in the table says the rest.
// It has those of the least inverted, so that both are maxima, and zeros make it empty.
struct SmallCell {
  static constexpr int kKeyBits = 16;

  uint16_t greatest;
  uint16_t inverted_least;
  uint32_t rows;
};

// A wide cell is two words for its keys, and then a sum. The words have a bit set above the keys',
// which makes them normal doubles, since every target has a maximum of those.
inline constexpr int kWideKeyBits = 52;

// These count each key in its slot, which is not negative. The first is for cells of one key, and
// leaves the extremes alone. `weights` is null where each is 1.
void CountInSlots(const int32_t* slots, int64_t count, SmallCell* table);
template <class Key>
void CountInSlots(const Key* keys, const int32_t* slots, int64_t count, SmallCell* table);
template <class Key>
void WeighInSlots(const Key* keys, const double* weights, const int32_t* slots, int64_t count,
                  SumScale scale, Word* table);

}  // namespace gbt::simd
