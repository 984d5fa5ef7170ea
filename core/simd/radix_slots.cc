#include "core/simd/dispatch.h"

#include "core/simd/radix_index.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/radix_slots.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Key>
int VectorLanes() {
  return hn::MaxLanes(hn::ScalableTag<Key>());
}

template <class Key>
void FindSlots(RadixSlots slots, const Key* HWY_RESTRICT keys, int64_t count,
               int32_t* HWY_RESTRICT found) {
  const hn::ScalableTag<Key> d;
  const hn::RebindToUnsigned<decltype(d)> d_unsigned;
  const hn::ScalableTag<int32_t> d32;
  const auto least = hn::Set(d, static_cast<Key>(slots.least));
  const auto most = hn::Set(d, static_cast<Key>(slots.most));
  const auto from_middle = [&](int64_t i) HWY_ATTR {
    const auto key = hn::LoadU(d, keys + i);
    const auto sign = hn::BroadcastSignBit(key);
    const auto offset = hn::Sub(hn::Clamp(hn::Xor(key, sign), least, most), least);
    const auto slot = hn::ShiftRightSame(hn::BitCast(d_unsigned, offset), slots.shift);
    return hn::BitCast(d32, hn::Xor(hn::BitCast(d, slot), sign));
  };
  const auto middle = hn::Set(d32, slots.per_side());
  for (int64_t i = 0; i < count; i += hn::MaxLanes(d32)) {
    auto slot = from_middle(i);
    if constexpr (sizeof(Key) == 8)
      slot = hn::ConcatEven(d32, from_middle(i + hn::MaxLanes(d)), slot);
    hn::StoreU(hn::Add(middle, slot), d32, found + i);
  }
}

int64_t IndicesOf(int32_t value, const int32_t* items, int64_t count, int32_t* indices) {
  const hn::ScalableTag<int32_t> d;
  int64_t found = 0;
  for (int64_t i = 0; i < count; i += hn::MaxLanes(d)) {
    const auto matches = hn::Eq(hn::LoadU(d, items + i), hn::Set(d, value));
    found += hn::CompressStore(hn::Iota(d, i), matches, d, indices + found);
  }
  while (found > 0 && indices[found - 1] >= count) --found;
  return found;
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

template <class Key>
int VectorLanes() {
  return GBT_DISPATCH(VectorLanes<Key>)();
}

template <class Key>
void FindSlots(RadixSlots slots, const Key* keys, int64_t count, int32_t* found) {
  GBT_DISPATCH(FindSlots<Key>)(slots, keys, count, found);
}

int64_t IndicesOf(int32_t value, const int32_t* items, int64_t count, int32_t* indices) {
  return GBT_DISPATCH(IndicesOf)(value, items, count, indices);
}

template int VectorLanes<int32_t>();
template int VectorLanes<int64_t>();
template void FindSlots(RadixSlots, const int32_t*, int64_t, int32_t*);
template void FindSlots(RadixSlots, const int64_t*, int64_t, int32_t*);

}  // namespace gbt::simd
#endif
