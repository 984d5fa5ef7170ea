// Finding keys in a table whose cells come in pages.
#pragma once

#include <cstdint>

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

// A slot of 32-bit words: its greatest key, its least, its count of rows, and one that is unused.
inline constexpr int kSlotWords = 4;

// Counts each key in its slot, which is not negative. The arrays need no padding.
void CountInSlots(const int32_t* keys, const int32_t* slots, int64_t count, uint32_t* table);

}  // namespace gbt::simd
