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

// It keeps only the lowest bits of its extreme keys, as its place in the table says the rest.
struct SmallCell {
  uint16_t greatest = 0;
  uint16_t least = UINT16_MAX;
  uint32_t rows = 0;
};

inline constexpr int kSlotGroup = 8;

// Counts each key in its slot, which is not negative. `count` is a multiple of kSlotGroup.
void CountInSlots(const int32_t* keys, const int32_t* slots, int64_t count, SmallCell* table);

}  // namespace gbt::simd
