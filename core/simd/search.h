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
// One of those levels is stored again as a binary tree, small enough for vector permutes to index.
// A binary step takes a whole vector of keys down by one depth. At the upper depths, one permute
// can index all of the pivots. Below them hang as many subtrees as one permute can tell apart, and
// each lower depth takes a permute for every path within a subtree.
//
// Many keys descend the binary tree and then take node steps. A lone key takes only node steps.
template <class Key>
class SearchTree {
 public:
  static constexpr int kNodeSize = 16;

  SearchTree() = default;

  // The memory, in keys, that a list of up to `size` needs: a multiple of kNodeSize.
  static int64_t Footprint(int64_t size);

  // `memory` starts with the sorted list, is aligned to 64 bytes, and must outlive the tree.
  SearchTree(Key* memory, int64_t size);

  int32_t size() const { return size_; }

  // Each is padded with the largest Key, by at least one.
  const Key* level(int height) const { return memory_ + offsets_[height]; }
  int num_levels() const { return num_levels_; }

  // Depth d starts at binary_tree()[1 << d]. An upper depth has its pivots in order. A lower one
  // has the first pivot of every subtree, then the second of each, and so on.
  const Key* binary_tree() const { return level(num_levels_); }
  int binary_depth() const { return binary_depth_; }
  int binary_level() const { return binary_level_; }  // The level that the binary tree repeats.

 private:
  explicit SearchTree(int64_t size);

  const Key* memory_ = nullptr;
  int32_t size_ = 0;
  std::array<int32_t, 10> offsets_{};  // Of each level, of the binary tree, and of the end.
  int8_t num_levels_ = 0;
  int8_t binary_level_ = 0;
  int8_t binary_depth_ = 0;
};

// Many keys are searched this many at a time, which keeps their state in the first cache level.
inline constexpr int64_t kSearchChunk = 512;

// How many depths of each kind the binary tree may have.
struct BinaryShape {
  int upper_depths;
  int lower_depths;
};

// The deepest binary tree that pays on the active target.
template <class Key>
BinaryShape BestBinaryShape();

// The count of the tree's keys that are < key.
template <class Key>
int32_t Position(const SearchTree<Key>& tree, Key key);

// The same for many keys. Both arrays have Scratch's padding.
template <class Key>
void Positions(const SearchTree<Key>& tree, const Key* keys, int64_t count, int32_t* positions);

}  // namespace gbt::simd
