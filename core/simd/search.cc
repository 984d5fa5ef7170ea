#include "core/simd/dispatch.h"

#include "core/simd/search.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/checked.h"
#include "core/base/scratch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/search.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// AVX-512 has mask registers, and a permute that indexes two vectors.
constexpr bool kIsAvx512 = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3;

template <class Key>
constexpr int kLanes = hn::MaxLanes(hn::ScalableTag<Key>());

// The keys that one lookup can index.
template <class Key>
constexpr int kKeysPerLookup = kLanes<Key> * (kIsAvx512 ? 2 : 1);

// Each lower depth doubles the lookups, while a node step does four depths at a fixed
// price. SSE2 has no permute by index.
template <class Key>
constexpr BinaryShape BestBinaryShape() {
  if (HWY_TARGET == HWY_SSE2 || kLanes<Key> < 4) return {0, 0};
  return {std::countr_zero(unsigned{kKeysPerLookup<Key>}), kLanes<Key> > 4 ? 4 : 3};
}

template <class D, class V = hn::Vec<D>>
HWY_INLINE V ChildOf(D d, V index, hn::Mask<D> right) {
  const V left = hn::Add(index, index);
  if constexpr (kIsAvx512) return hn::MaskedAddOr(left, right, left, hn::Set(d, 1));
  return hn::Sub(left, hn::VecFromMask(d, right));
}

// Each step of a key depends on the one before, so several vectors go down together.
template <class Key>
void DescendUpperDepths(const Key* HWY_RESTRICT pivots, int depths, const Key* HWY_RESTRICT keys,
                        int64_t count, Key* HWY_RESTRICT indices) {
  const hn::ScalableTag<Key> d;
  constexpr int64_t kVectors = 8;
  static_assert(kVectors * kLanes<Key> <= Scratch::kPadding);
  for (int64_t first = 0; first < count; first += kVectors * kLanes<Key>) {
    std::array<hn::Vec<decltype(d)>, kVectors> index;
    const auto step = [&](auto pivots_at) HWY_ATTR {
#pragma GCC unroll 8
      for (int64_t v = 0; v < kVectors; ++v) {
        const auto right =
            hn::Lt(pivots_at(index[v]), hn::LoadU(d, keys + first + v * kLanes<Key>));
        index[v] = ChildOf(d, index[v], right);
      }
    };
    index.fill(hn::Zero(d));
    step([&](auto /*root*/) HWY_ATTR { return hn::Set(d, pivots[1]); });
    for (int depth = 1; depth < depths; ++depth) {
      step([&](auto at) HWY_ATTR {
        return hn::TableLookupLanes(hn::LoadU(d, pivots + (1 << depth)), hn::IndicesFromVec(d, at));
      });
    }
#pragma GCC unroll 8
    for (int64_t v = 0; v < kVectors; ++v)
      hn::StoreU(index[v], d, indices + first + v * kLanes<Key>);
  }
}

// Each lane's pivot, given its subtree and the turns (true for right) that it has taken within it.
// Every path is looked up and the turns select among the results, so no lookup waits for a turn.
template <class D, class Key>
HWY_INLINE hn::Vec<D> SubtreePivots(D d, const Key* table, hn::Vec<D> subtree) {
  const auto lanes = hn::IndicesFromVec(d, subtree);
  if constexpr (kIsAvx512) {
    return hn::TwoTablesLookupLanes(d, hn::Load(d, table), hn::Load(d, table + kLanes<Key>), lanes);
  }
  return hn::TableLookupLanes(hn::Load(d, table), lanes);
}

template <class D, class Key, class... Turns>
HWY_INLINE hn::Vec<D> SubtreePivots(D d, const Key* table, hn::Vec<D> subtree, hn::Mask<D> first,
                                    Turns... later) {
  return hn::IfThenElse(
      first, SubtreePivots(d, table + (kKeysPerLookup<Key> << sizeof...(Turns)), subtree, later...),
      SubtreePivots(d, table, subtree, later...));
}

template <int kDepths, class D, class Key, class V, class... Turns>
HWY_INLINE V DescendSubtree(D d, const Key* pivots, V keys, V subtree, V index, Turns... turns) {
  if constexpr (sizeof...(Turns) == kDepths) {
    return index;
  } else {
    const Key* table = pivots + (kKeysPerLookup<Key> << sizeof...(Turns));
    const auto right = hn::Lt(SubtreePivots(d, table, subtree, turns...), keys);
    return DescendSubtree<kDepths>(d, pivots, keys, subtree, ChildOf(d, index, right), turns...,
                                   right);
  }
}

template <class Key, int kDepths = BestBinaryShape<Key>().lower_depths>
HWY_NOINLINE void DescendLowerDepths(const Key* HWY_RESTRICT pivots, int depths,
                                     const Key* HWY_RESTRICT keys, int64_t count,
                                     Key* HWY_RESTRICT indices) {
  if constexpr (kDepths > 0) {
    if (depths < kDepths)
      return DescendLowerDepths<Key, kDepths - 1>(pivots, depths, keys, count, indices);
    const hn::ScalableTag<Key> d;
    for (int64_t i = 0; i < count; i += kLanes<Key>) {
      const auto subtree = hn::LoadU(d, indices + i);
      hn::StoreU(DescendSubtree<kDepths>(d, pivots, hn::LoadU(d, keys + i), subtree, subtree), d,
                 indices + i);
    }
  }
}

template <class Key>
void DescendBinaryTree(const SearchTree<Key>& tree, const Key* keys, int64_t count, Key* indices) {
  const int upper_depths = std::min(tree.binary_depth(), BestBinaryShape<Key>().upper_depths);
  DescendUpperDepths(tree.binary_tree(), upper_depths, keys, count, indices);
  DescendLowerDepths(tree.binary_tree(), tree.binary_depth() - upper_depths, keys, count, indices);
}

// One vector whose set bytes are in proportion to the keys < `key` among kVectors of them.
template <int kVectors, class D, class Key = hn::TFromD<D>>
HWY_INLINE auto PackedBelow(D d, const Key* keys, Key key) {
  const hn::Repartition<int8_t, D> bytes;
  const hn::Repartition<int16_t, D> pairs;
  if constexpr (kVectors == 1) {
    return hn::BitCast(bytes, hn::VecFromMask(d, hn::Lt(hn::Load(d, keys), hn::Set(d, key))));
  } else {
    constexpr int kHalf = kVectors / 2;
    return hn::ReorderDemote2To(
        bytes, hn::BitCast(pairs, PackedBelow<kHalf>(d, keys, key)),
        hn::BitCast(pairs, PackedBelow<kHalf>(d, keys + kHalf * kLanes<Key>, key)));
  }
}

// From the position where a node starts to the key's position in that node's level.
template <class Key>
HWY_INLINE size_t NodeStep(const Key* level, size_t position, Key key) {
  constexpr int kNodeSize = SearchTree<Key>::kNodeSize;
  constexpr int kVectors = kNodeSize / kLanes<Key>;
  const hn::ScalableTag<Key> d;
  const Key* keys = level + position;
  if constexpr (kIsAvx512) {
    for (int v = 0; v < kVectors; ++v) {
      position += hn::CountTrue(d, hn::Lt(hn::Load(d, keys + v * kLanes<Key>), hn::Set(d, key)));
    }
  } else {
    const hn::Repartition<int8_t, decltype(d)> bytes;
    const auto below = hn::MaskFromVec(PackedBelow<kVectors>(d, keys, key));
    if constexpr (hn::MaxLanes(bytes) == kNodeSize) {
      // Packing keeps the order within 16 bytes, and SSE2 cannot count bits.
      position += std::countr_one(hn::BitsFromMask(bytes, below));
    } else {
      position += hn::CountTrue(bytes, below) / (hn::MaxLanes(bytes) / kNodeSize);
    }
  }
  return position;
}

template <class Key>
int32_t Position(const SearchTree<Key>& tree, Key key) {
  size_t position = 0;
  for (int height = tree.num_levels() - 1; height >= 0; --height) {
    position = NodeStep(tree.level(height), position * SearchTree<Key>::kNodeSize, key);
  }
  return static_cast<int32_t>(position);
}

// NodeStep for a vector of keys. Without mask registers, counting in the vectors is faster than
// moving each key's mask out of them.
template <class Key, class D>
HWY_INLINE void PackedNodeSteps(D d, const Key* level, const Key* keys, int32_t* positions) {
  const hn::ScalableTag<Key> d_key;
  const hn::Repartition<int16_t, D> d16;
  const hn::Repartition<int8_t, D> d8;
  // Its lanes sum to -1 for every 32 bits of the node's keys that are below key i.
  const auto one = [&](int i) HWY_ATTR {
    const Key* node =
        level + size_t{static_cast<uint32_t>(positions[i])} * SearchTree<Key>::kNodeSize;
    auto sum = hn::Zero(d);
    for (int j = 0; j < SearchTree<Key>::kNodeSize; j += kLanes<Key>) {
      const auto below = hn::Lt(hn::Load(d_key, node + j), hn::Set(d_key, keys[i]));
      sum = hn::Add(sum, hn::BitCast(d, hn::VecFromMask(d_key, below)));
    }
    return sum;
  };
  // Packing keeps the order within 16 bytes, so each key gets four bytes of every 16.
  const auto two = [&](int i) HWY_ATTR { return hn::ReorderDemote2To(d16, one(i), one(i + 1)); };
  const auto four = [&](int i) HWY_ATTR { return hn::ReorderDemote2To(d8, two(i), two(i + 2)); };
  auto bytes = four(0);
  if constexpr (hn::MaxLanes(d) == 8) {
    const auto upper = four(4);
    bytes = hn::Add(hn::ConcatUpperLower(d8, upper, bytes), hn::ConcatLowerUpper(d8, upper, bytes));
  }
  // The product's top byte is the sum of all four.
  const auto sums = hn::Mul(hn::BitCast(d, hn::Neg(bytes)), hn::Set(d, 0x01010101));
  const auto below = hn::ShiftRight<24 + sizeof(Key) / 8>(sums);
  hn::StoreU(hn::Add(hn::ShiftLeft<4>(hn::LoadU(d, positions)), below), d, positions);
}

// `count` is a multiple of the vector's length.
template <class Key>
HWY_NOINLINE void NodeSteps(const Key* HWY_RESTRICT level, const Key* HWY_RESTRICT keys,
                            int64_t count, int32_t* HWY_RESTRICT positions) {
  const hn::ScalableTag<int32_t> d;
  if constexpr (kIsAvx512) {
    for (int64_t i = 0; i < count; i += kLanes<int32_t>) {
      hn::StoreU(hn::ShiftLeft<4>(hn::LoadU(d, positions + i)), d, positions + i);
    }
    for (int64_t i = 0; i < count; i += 4) {
      for (int64_t v = 0; v < 4; ++v) {
        const auto first = static_cast<uint32_t>(positions[i + v]);
        positions[i + v] = static_cast<int32_t>(NodeStep(level, first, keys[i + v]));
      }
    }
  } else {
    for (int64_t i = 0; i < count; i += kLanes<int32_t>) {
      PackedNodeSteps(d, level, keys + i, positions + i);
    }
  }
}

template <class Key>
void ChunkPositions(const SearchTree<Key>& tree, const Key* HWY_RESTRICT keys, int64_t count,
                    int32_t* HWY_RESTRICT positions) {
  count = RoundUp(count, kLanes<int32_t>);
  if (BestBinaryShape<Key>().upper_depths == 0 || tree.binary_depth() == 0) {
    std::fill_n(positions, count, 0);
  } else if constexpr (std::is_same_v<Key, int32_t>) {
    DescendBinaryTree(tree, keys, count, positions);
  } else {
    HWY_ALIGN Key indices[kSearchChunk];
    DescendBinaryTree(tree, keys, count, indices);
    const hn::ScalableTag<int32_t> d;
    const auto halves = [&](int64_t i) HWY_ATTR {
      return hn::BitCast(d, hn::Load(hn::ScalableTag<Key>(), indices + i));
    };
    for (int64_t i = 0; i < count; i += kLanes<int32_t>) {
      hn::StoreU(hn::ConcatEven(d, halves(i + kLanes<Key>), halves(i)), d, positions + i);
    }
  }
  for (int height = tree.binary_level() - 1; height >= 0; --height) {
    NodeSteps(tree.level(height), keys, count, positions);
  }
}

template <class Key>
void Positions(const SearchTree<Key>& tree, const Key* keys, int64_t count, int32_t* positions) {
  for (int64_t i = 0; i < count; i += kSearchChunk) {
    ChunkPositions(tree, keys + i, std::min(kSearchChunk, count - i), positions + i);
  }
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

template <class Key>
BinaryShape BestBinaryShape() {
  return GBT_DISPATCH(BestBinaryShape<Key>)();
}

template <class Key>
int32_t Position(const SearchTree<Key>& tree, Key key) {
  return GBT_DISPATCH(Position<Key>)(tree, key);
}

template <class Key>
void Positions(const SearchTree<Key>& tree, const Key* keys, int64_t count, int32_t* positions) {
  GBT_DISPATCH(Positions<Key>)(tree, keys, count, positions);
}

#define GBT_INSTANTIATE(Key)                              \
  template BinaryShape BestBinaryShape<Key>();            \
  template int32_t Position(const SearchTree<Key>&, Key); \
  template void Positions(const SearchTree<Key>&, const Key*, int64_t, int32_t*);
GBT_INSTANTIATE(int32_t)
GBT_INSTANTIATE(int64_t)

}  // namespace gbt::simd
#endif
