// A table that finds a key's position in a sorted list from the key's top bits. It takes the same
// few steps for a list of any length and keys of any width, where a tree takes more for both.
#pragma once

#include <cstdint>
#include <type_traits>

#include "core/base/scratch.h"
#include "core/simd/search.h"

namespace gbt::simd {

// Deals keys into slots, in order. Magnitudes from `least` to `most` get a slot for every 2^shift,
// on each side of zero, and others share the outer ones. This skips the keys of tiny floats, which
// are half of all keys and almost none of the data.
struct RadixSlots {
  int64_t least = 0;
  int64_t most = 0;
  int shift = 0;
  bool is_logarithmic = false;  // A magnitude stands for the bits of the nearest double.

  int32_t per_side() const { return static_cast<int32_t>((most - least) >> shift) + 1; }
};

template <class Key>
class RadixIndex {
 public:
  using Unsigned = std::make_unsigned_t<Key>;

  // Borrows the tree and the memory. It makes a table only if that pays for so many searches on the
  // active target, and otherwise leaves them to the tree.
  RadixIndex(const SearchTree<Key>& tree, int64_t searches, Scratch& memory);

  // As simd::Positions, for at most kSearchChunk keys. Meanwhile it may fetch as many bytes from
  // `upcoming` into the cache, which need not be valid.
  void Positions(const Key* keys, int64_t count, int32_t* positions, const void* upcoming) const;

  bool has_table() const { return starts_ != nullptr; }

 private:
  void Fill(const int32_t* slot_of, uint16_t* starts) const;
  void SearchCrowded(const Key* keys, int64_t count, int32_t* positions) const;

  // Stands for the start of a slot that has more of the list's keys than are compared.
  int32_t crowded() const { return tree_->size() + 1; }

  const SearchTree<Key>* tree_;
  RadixSlots slots_;
  // How many of the list's keys follow up a lookup: none where a slot is one key.
  int compared_ = 0;
  bool has_crowded_ = false;
  const uint16_t* starts_ = nullptr;  // For each slot, the position of its lowest key.
  const Unsigned* list_ = nullptr;    // With the sign bits flipped, since a carry is quick to add.
};

// The kernels. Every array has Scratch's padding, but `keys` need only fill its last vector.
template <class Key>
int VectorLanes();
template <class Key>
void FindSlots(RadixSlots slots, const Key* keys, int64_t count, int32_t* found);
int64_t IndicesOf(int32_t value, const int32_t* items, int64_t count, int32_t* indices);

}  // namespace gbt::simd
