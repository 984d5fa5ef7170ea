// Some ranges of keys, each at its own shift, with a slot for each of their cells. They are the
// open cells of a later pass, or the distinct values that a first pass has met.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "core/base/scratch.h"
#include "core/exact/cell_table.h"
#include "core/simd/radix_index.h"

namespace gbt::exact {

class KeyRanges {
 public:
  struct Range {
    int64_t least;
    int64_t greatest;
    int shift = 0;

    int64_t cells() const { return (greatest >> shift) - (least >> shift) + 1; }
  };

  // The ranges increase, and no two share a cell. About `searches` keys will be looked for.
  KeyRanges(std::span<const Range> ranges, Domain domain, int64_t searches);

  // Its index points into it.
  KeyRanges(const KeyRanges&) = delete;
  KeyRanges& operator=(const KeyRanges&) = delete;

  // The greatest and the least of the ranges' shifts, and that of the range with this key.
  int shift() const { return shift_; }
  int finest_shift() const { return finest_shift_; }
  int ShiftAt(int64_t key) const;

  int64_t slots() const { return spare_slot_ + 1; }

  // The last slot, for the keys that are in no range.
  int32_t spare_slot() const { return spare_slot_; }

  // Writes the slot of each of up to kChunk keys. Both arrays have Scratch's padding.
  template <class Key>
  void FindSlots(const Key* keys, int64_t count, int32_t* slots) const;

  // The table has these slots.
  Cells ToCells(const CellTable& table, SumScale scale) const;

  // Whether all of the cells lie in the ranges.
  bool Cover(const Cells& cells) const;

 private:
  struct Entry {
    bool Holds(int64_t key) const { return static_cast<uint64_t>(key) - least < keys; }

    int64_t least;
    uint64_t keys;    // How many there are from the least on.
    uint32_t offset;  // Added to key >> shift, it wraps around to the slot.
    int shift;
  };

  template <class Key>
  struct Index {
    simd::SearchTree<Key> tree;  // Of the greatest keys.
    std::unique_ptr<const simd::RadixIndex<Key>> radix;
  };

  int shift_ = 0;
  int finest_shift_ = kMaxShift;
  int32_t spare_slot_ = 0;
  std::vector<Entry> entries_;  // The last is empty, for keys above every range.
  Scratch tree_memory_;
  Scratch radix_memory_;
  std::tuple<Index<int32_t>, Index<int64_t>> indices_;  // The domain's is set.
};

}  // namespace gbt::exact
