// Counting the keys of a sorted list that lie below each of many others.
#pragma once

#include <array>
#include <cstdint>

namespace gbt::simd {

// A sorted list, laid out for two kinds of step.
//
// Level 0 is the list, cut into nodes of 16 keys, and each level above holds the last key of every
// node below. A node step compares one key with a whole node at once.
//
// The crown is one of those levels again, as a binary tree that is small enough for vector permutes
// to index. A crown step takes a whole vector of keys down by one depth. Its top, the trunk, ends
// in as many branches as one permute can tell apart.
//
// Many keys go through the crown and then take node steps. A lone key takes only node steps.
template <class Key>
class SearchTree {
 public:
  static constexpr int kNodeSize = 16;

  SearchTree() = default;

  // The keys of memory that a list of up to `size` needs: a multiple of kNodeSize.
  static int64_t Footprint(int64_t size);

  // `memory` starts with the sorted list, is aligned to 64 bytes, and must outlive the tree.
  SearchTree(Key* memory, int64_t size);

  int32_t size() const { return size_; }

  // Each is padded with the largest Key, by at least one.
  const Key* level(int height) const { return memory_ + offsets_[height]; }
  int num_levels() const { return num_levels_; }

  // Depth d starts at crown()[1 << d]. In the trunk its keys are in order. Below come the first
  // key of every branch, then the second, and so on.
  const Key* crown() const { return level(num_levels_); }
  int crown_depth() const { return crown_depth_; }
  int crown_level() const { return crown_level_; }

 private:
  explicit SearchTree(int64_t size);

  const Key* memory_ = nullptr;
  int32_t size_ = 0;
  std::array<int32_t, 10> offsets_{};  // Of each level, of the crown, and of the end.
  int8_t num_levels_ = 0;
  int8_t crown_level_ = 0;
  int8_t crown_depth_ = 0;
};

// Many keys are searched this many at a time, which keeps their state in the first cache level.
inline constexpr int64_t kSearchChunk = 512;

// In depths.
struct CrownShape {
  int trunk;
  int branches;
};

// The deepest crown that pays on the active target.
template <class Key>
CrownShape BestCrownShape();

// The count of the tree's keys that are < key.
template <class Key>
int32_t Position(const SearchTree<Key>& tree, Key key);

// The same for many keys. Both arrays have Scratch's padding.
template <class Key>
void Positions(const SearchTree<Key>& tree, const Key* keys, int64_t count, int32_t* positions);

// Lists the indices of the keys whose position % 2 is `parity`, and returns how many. With the tree
// holding the edges of some ranges, those are the keys inside. Both arrays have Scratch's padding.
template <class Key>
int64_t IndicesWithParity(const SearchTree<Key>& tree, const Key* keys, int64_t count,
                          int32_t parity, int32_t* indices);

}  // namespace gbt::simd
