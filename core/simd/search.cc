#include "core/simd/dispatch.h"

#include "core/simd/search.h"

#include <algorithm>
#include <bit>

#include "core/base/checked.h"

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

// Each depth doubles the permutes of a crown step, while a node step does four depths at a fixed
// price. SSE2 has no permute by index.
template <class Key>
constexpr int MaxCrownDepth() {
  if (HWY_TARGET == HWY_SSE2 || kLanes<Key> < 4) return 0;
  const int one_permute = std::countr_zero(unsigned{kLanes<Key>});
  return kIsAvx512 ? one_permute + 5 : 2 * one_permute + 1;
}

// table[index] in every lane, for a table of kSize keys. `lane` is the part of the index that one
// permute takes; the bits above it choose among the permutes.
template <int kSize, class D, class V = hn::Vec<D>, class Key = hn::TFromD<D>>
HWY_INLINE V Look(D d, const Key* table, V index, V lane) {
  if constexpr (kSize <= kLanes<Key>) {
    return hn::TableLookupLanes(hn::LoadU(d, table), hn::IndicesFromVec(d, lane));
  } else if constexpr (kSize == 2 * kLanes<Key> && kIsAvx512) {
    return hn::TwoTablesLookupLanes(d, hn::Load(d, table), hn::Load(d, table + kLanes<Key>),
                                    hn::IndicesFromVec(d, lane));
  } else {
    constexpr int kHalf = kSize / 2;
    constexpr int kToSignBit = sizeof(Key) * 8 - 1 - std::countr_zero(unsigned{kHalf});
    return hn::IfNegativeThenElse(hn::ShiftLeft<kToSignBit>(index),
                                  Look<kHalf>(d, table + kHalf, index, lane),
                                  Look<kHalf>(d, table, index, lane));
  }
}

template <int kDepth, class D, class V = hn::Vec<D>, class Key = hn::TFromD<D>>
HWY_INLINE V CrownStep(D d, const Key* crown, V keys, V index) {
  constexpr int kSize = 1 << kDepth;
  constexpr int kReach = kLanes<Key> * (kIsAvx512 ? 2 : 1);
  const V lane = kSize > kReach ? hn::And(index, hn::Set(d, kReach - 1)) : index;
  const V pivots = kDepth == 0 ? hn::Set(d, crown[1]) : Look<kSize>(d, crown + kSize, index, lane);
  const auto right = hn::Lt(pivots, keys);
  const V left = hn::Add(index, index);
  if constexpr (kIsAvx512) return hn::MaskedAddOr(left, right, left, hn::Set(d, 1));
  return hn::Sub(left, hn::VecFromMask(d, right));
}

// Takes all the keys down one depth before the next. Each step of a key waits for its last, so this
// keeps the CPU busier than whole descents would, and keeps a depth's pivots in registers.
template <int kDepth, class Key>
HWY_INLINE void DescendCrown(const Key* HWY_RESTRICT crown, int depth, const Key* HWY_RESTRICT keys,
                             int64_t count, Key* HWY_RESTRICT indices) {
  if constexpr (kDepth < MaxCrownDepth<Key>()) {
    const hn::ScalableTag<Key> d;
    for (int64_t first = 0; first < count; first += 4 * kLanes<Key>) {
      HWY_UNROLL(4)
      for (int64_t v = 0; v < 4; ++v) {
        const int64_t i = first + v * kLanes<Key>;
        const auto index = kDepth == 0 ? hn::Zero(d) : hn::LoadU(d, indices + i);
        hn::StoreU(CrownStep<kDepth>(d, crown, hn::LoadU(d, keys + i), index), d, indices + i);
      }
    }
    if (kDepth + 1 < depth) DescendCrown<kDepth + 1>(crown, depth, keys, count, indices);
  }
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

template <class Key>
void ChunkPositions(const SearchTree<Key>& tree, const Key* HWY_RESTRICT keys, int64_t count,
                    int32_t* HWY_RESTRICT positions) {
  if (MaxCrownDepth<Key>() == 0 || tree.crown_depth() == 0) {
    std::fill_n(positions, RoundUp(count, 4), 0);
  } else if constexpr (std::is_same_v<Key, int32_t>) {
    DescendCrown<0>(tree.crown(), tree.crown_depth(), keys, count, positions);
  } else {
    HWY_ALIGN Key indices[kSearchChunk];
    DescendCrown<0>(tree.crown(), tree.crown_depth(), keys, count, indices);
    const hn::ScalableTag<Key> d;
    const hn::Rebind<uint32_t, decltype(d)> narrow;
    for (int64_t i = 0; i < count; i += kLanes<Key>) {
      const auto wide = hn::BitCast(hn::RebindToUnsigned<decltype(d)>(), hn::Load(d, indices + i));
      hn::StoreU(hn::TruncateTo(narrow, wide), narrow, reinterpret_cast<uint32_t*>(positions + i));
    }
  }
  for (int height = tree.crown_level() - 1; height >= 0; --height) {
    const Key* level = tree.level(height);
    asm("" : "+r"(level));  // Or GCC adds the level's offset again for every key.
    for (int64_t i = 0; i < RoundUp(count, 4); ++i) positions[i] *= SearchTree<Key>::kNodeSize;
    for (int64_t i = 0; i < count; i += 4) {
      for (int64_t v = 0; v < 4; ++v) {
        const auto first = static_cast<uint32_t>(positions[i + v]);
        positions[i + v] = static_cast<int32_t>(NodeStep(level, first, keys[i + v]));
      }
    }
  }
}

template <class Key>
void Positions(const SearchTree<Key>& tree, const Key* keys, int64_t count, int32_t* positions) {
  for (int64_t i = 0; i < count; i += kSearchChunk) {
    ChunkPositions(tree, keys + i, std::min(kSearchChunk, count - i), positions + i);
  }
}

template <class Key>
int64_t IndicesWithParity(const SearchTree<Key>& tree, const Key* keys, int64_t count,
                          int32_t parity, int32_t* indices) {
  const hn::ScalableTag<int32_t> d;
  HWY_ALIGN int32_t positions[kSearchChunk];
  int64_t found = 0;
  for (int64_t first = 0; first < count; first += kSearchChunk) {
    const int64_t size = std::min(kSearchChunk, count - first);
    ChunkPositions(tree, keys + first, size, positions);
    std::fill(positions + size, positions + kSearchChunk, 1 - parity);
    auto index = hn::Iota(d, first);
    for (int64_t i = 0; i < size; i += kLanes<int32_t>) {
      const auto low_bit = hn::And(hn::Load(d, positions + i), hn::Set(d, 1));
      found += hn::CompressStore(index, hn::Eq(low_bit, hn::Set(d, parity)), d, indices + found);
      index = hn::Add(index, hn::Set(d, kLanes<int32_t>));
    }
  }
  return found;
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

template <class Key>
int MaxCrownDepth() {
  return GBT_DISPATCH(MaxCrownDepth<Key>)();
}

template <class Key>
int32_t Position(const SearchTree<Key>& tree, Key key) {
  return GBT_DISPATCH(Position<Key>)(tree, key);
}

template <class Key>
void Positions(const SearchTree<Key>& tree, const Key* keys, int64_t count, int32_t* positions) {
  GBT_DISPATCH(Positions<Key>)(tree, keys, count, positions);
}

template <class Key>
int64_t IndicesWithParity(const SearchTree<Key>& tree, const Key* keys, int64_t count,
                          int32_t parity, int32_t* indices) {
  return GBT_DISPATCH(IndicesWithParity<Key>)(tree, keys, count, parity, indices);
}

#define GBT_INSTANTIATE(Key)                                                               \
  template int MaxCrownDepth<Key>();                                                       \
  template int32_t Position(const SearchTree<Key>&, Key);                                  \
  template void Positions(const SearchTree<Key>&, const Key*, int64_t, int32_t*);          \
  template int64_t IndicesWithParity(const SearchTree<Key>&, const Key*, int64_t, int32_t, \
                                     int32_t*);
GBT_INSTANTIATE(int32_t)
GBT_INSTANTIATE(int64_t)

}  // namespace gbt::simd
#endif
