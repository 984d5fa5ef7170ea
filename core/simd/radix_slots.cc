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

// Each key's slot, counted from the first of those that are not negative.
template <class V>
HWY_INLINE V FromMiddle(RadixSlots slots, V keys) {
  const hn::DFromV<V> d;
  const V least = hn::Set(d, static_cast<hn::TFromV<V>>(slots.least));
  const V most = hn::Set(d, static_cast<hn::TFromV<V>>(slots.most));
  const V sign = hn::BroadcastSignBit(keys);
  const V offset = hn::Sub(hn::Clamp(hn::Xor(keys, sign), least, most), least);
  const auto slot =
      hn::ShiftRightSame(hn::BitCast(hn::RebindToUnsigned<decltype(d)>(), offset), slots.shift);
  return hn::Xor(hn::BitCast(d, slot), sign);
}

template <class Key>
HWY_FLATTEN void FindSlots(RadixSlots slots, const Key* HWY_RESTRICT keys, int64_t count,
                           int32_t* HWY_RESTRICT found) {
  const hn::ScalableTag<Key> d;
  const hn::ScalableTag<int32_t> d32;
  const auto store_all = [=](auto from_middle) HWY_ATTR {
    const auto middle = hn::Set(d32, slots.per_side());
    for (int64_t i = 0; i < count; i += hn::MaxLanes(d32))
      hn::StoreU(hn::Add(middle, from_middle(keys + i)), d32, found + i);
  };
  if constexpr (sizeof(Key) == 4) {
    store_all([=](const Key* at) HWY_ATTR { return FromMiddle(slots, hn::LoadU(d, at)); });
  } else {
    const auto store_all_of = [=](auto load) HWY_ATTR {
      const auto halves = [=](auto vector) HWY_ATTR { return hn::BitCast(d32, vector); };
      if (slots.shift < 32) {
        return store_all([=](const Key* at) HWY_ATTR {
          return hn::ConcatEven(d32, halves(FromMiddle(slots, load(at + hn::MaxLanes(d)))),
                                halves(FromMiddle(slots, load(at))));
        });
      }
      // The upper halves of the keys are enough, as they are for most floats.
      const RadixSlots upper{slots.least >> 32, slots.most >> 32, slots.shift - 32};
      store_all([=](const Key* at) HWY_ATTR {
        return FromMiddle(upper,
                          hn::ConcatOdd(d32, halves(load(at + hn::MaxLanes(d))), halves(load(at))));
      });
    };
    const auto load = [=](const Key* at) HWY_ATTR { return hn::LoadU(d, at); };
    if (!slots.is_logarithmic) return store_all_of(load);
    store_all_of([=](const Key* at) HWY_ATTR {
      const auto sign = hn::BroadcastSignBit(load(at));
      const auto nearest = hn::ConvertTo(hn::ScalableTag<double>(), hn::Xor(load(at), sign));
      return hn::Xor(hn::BitCast(d, nearest), sign);
    });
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
