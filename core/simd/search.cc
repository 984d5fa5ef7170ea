#include "core/simd/dispatch.h"

#include "core/simd/search.h"

#include <algorithm>
#include <bit>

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
  return std::countr_zero(unsigned{kLanes<Key>}) + (kIsAvx512 ? 5 : 3);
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

// Four vectors descend together, so that each waits for its permute while the others work.
template <int kDepth, class D, class V = hn::Vec<D>, class Key = hn::TFromD<D>>
HWY_INLINE void DescendCrown(D d, const Key* crown, int depth, const V (&keys)[4], V (&index)[4]) {
  if constexpr (kDepth < MaxCrownDepth<Key>()) {
    if (kDepth == depth) return;
    HWY_UNROLL(4)
    for (int v = 0; v < 4; ++v) index[v] = CrownStep<kDepth>(d, crown, keys[v], index[v]);
    DescendCrown<kDepth + 1>(d, crown, depth, keys, index);
  }
}

// From a position in the level above to a position in this one.
template <class Key>
HWY_INLINE uint32_t NodeStep(const Key* level, uint32_t node, Key key) {
  constexpr int kNodeSize = SearchTree<Key>::kNodeSize;
  const hn::ScalableTag<Key> d;
  const uint32_t first = node * kNodeSize;
  const auto below = [&](int lane) HWY_ATTR {
    return hn::Lt(hn::Load(d, level + first + lane), hn::Set(d, key));
  };
  if constexpr (kNodeSize / kLanes<Key> <= 2) {
    size_t count = 0;
    for (int lane = 0; lane < kNodeSize; lane += kLanes<Key>)
      count += hn::CountTrue(d, below(lane));
    return first + static_cast<uint32_t>(count);
  } else {
    auto counts = hn::Zero(d);
    for (int lane = 0; lane < kNodeSize; lane += kLanes<Key>) {
      counts = hn::Sub(counts, hn::VecFromMask(d, below(lane)));
    }
    return first + static_cast<uint32_t>(hn::ReduceSum(d, counts));
  }
}

template <class Key>
int32_t Position(const SearchTree<Key>& tree, Key key) {
  uint32_t position = 0;
  for (int height = tree.num_levels() - 1; height >= 0; --height) {
    position = NodeStep(tree.level(height), position, key);
  }
  return static_cast<int32_t>(position);
}

template <class Key>
void Positions(const SearchTree<Key>& tree, const Key* HWY_RESTRICT keys, int64_t count,
               int32_t* HWY_RESTRICT positions) {
  const hn::ScalableTag<Key> d;
  const hn::Rebind<uint32_t, decltype(d)> d32;
  auto* HWY_RESTRICT out = reinterpret_cast<uint32_t*>(positions);
  const Key* crown = tree.crown();
  const int depth = tree.crown_depth();
  for (int64_t i = 0; i < count; i += 4 * kLanes<Key>) {
    hn::Vec<decltype(d)> loaded[4];
    hn::Vec<decltype(d)> index[4];
    for (int v = 0; v < 4; ++v) {
      loaded[v] = hn::LoadU(d, keys + i + v * kLanes<Key>);
      index[v] = hn::Zero(d);
    }
    DescendCrown<0>(d, crown, depth, loaded, index);
    for (int v = 0; v < 4; ++v) {
      const auto wide = hn::BitCast(hn::RebindToUnsigned<decltype(d)>(), index[v]);
      if constexpr (sizeof(Key) == 4) {
        hn::StoreU(wide, d32, out + i + v * kLanes<Key>);
      } else {
        hn::StoreU(hn::TruncateTo(d32, wide), d32, out + i + v * kLanes<Key>);
      }
    }
  }
  for (int height = tree.crown_level() - 1; height >= 0; --height) {
    const Key* level = tree.level(height);
    HWY_UNROLL(4)
    for (int64_t i = 0; i < count; ++i) out[i] = NodeStep(level, out[i], keys[i]);
  }
}

template <class Key>
int64_t IndicesWithParity(const SearchTree<Key>& tree, const Key* keys, int64_t count,
                          int32_t parity, int32_t* indices) {
  constexpr int64_t kChunk = 512;
  const hn::ScalableTag<int32_t> d;
  HWY_ALIGN int32_t positions[kChunk];
  int64_t found = 0;
  for (int64_t first = 0; first < count; first += kChunk) {
    const int64_t size = std::min(kChunk, count - first);
    HWY_NAMESPACE::Positions(tree, keys + first, size, positions);
    std::fill(positions + size, positions + kChunk, 1 - parity);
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
