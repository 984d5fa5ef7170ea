#include "core/simd/dispatch.h"

#include "core/simd/slots.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/slots.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Key>
bool Slots(const Directory& directory, const Key* HWY_RESTRICT keys, int64_t count,
           int32_t* HWY_RESTRICT slots) {
  const hn::ScalableTag<Key> d;
  const hn::RebindToUnsigned<decltype(d)> du;
  const hn::Rebind<int32_t, decltype(d)> d32;
  const auto narrow = [&](hn::Vec<decltype(du)> small) HWY_ATTR {
    if constexpr (sizeof(Key) == 4) {
      return hn::BitCast(d32, small);
    } else {
      return hn::BitCast(d32, hn::TruncateTo(hn::RebindToUnsigned<decltype(d32)>(), small));
    }
  };
  const auto origin = hn::Set(d, static_cast<Key>(directory.origin));
  const auto size = hn::Set(du, directory.size);
  const int32_t* starts = directory.starts;
  const int shift = directory.shift;
  auto any = hn::Zero(d32);
  for (int64_t i = 0; i < count; i += hn::MaxLanes(d)) {
    const auto cell = hn::ShiftRightSame(hn::LoadU(d, keys + i), shift);
    const auto range = hn::BitCast(du, hn::Sub(hn::ShiftRight<kPageBits>(cell), origin));
    const auto start = hn::GatherIndex(d32, starts, narrow(hn::Min(range, size)));
    const auto within = hn::And(narrow(hn::BitCast(du, cell)), hn::Set(d32, (1 << kPageBits) - 1));
    hn::StoreU(hn::Add(start, within), d32, slots + i);
    any = hn::Or(any, start);
  }
  return hn::ReduceMin(d32, any) >= 0;
}

void CountInSlots(const int32_t* HWY_RESTRICT keys, const int32_t* HWY_RESTRICT slots,
                  int64_t count, uint32_t* table) {
  const hn::FixedTag<int32_t, kSlotWords> d;
  const auto one_row = hn::Dup128VecFromValues(d, 0, 0, 1, 0);
  const auto add = [=](int32_t* slot, int32_t key) HWY_ATTR {
    const auto words = hn::LoadU(d, slot);
    const auto ends = hn::OddEven(hn::Min(words, hn::Set(d, key)), hn::Max(words, hn::Set(d, key)));
    hn::StoreU(hn::ConcatUpperLower(d, hn::Add(words, one_row), ends), d, slot);
  };
  auto* const words = reinterpret_cast<int32_t*>(table);
#pragma GCC unroll 8
  for (int64_t i = 0; i < count; ++i) add(words + int64_t{slots[i]} * kSlotWords, keys[i]);
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

template <class Key>
bool Slots(const Directory& directory, const Key* keys, int64_t count, int32_t* slots) {
  return GBT_DISPATCH(Slots<Key>)(directory, keys, count, slots);
}

void CountInSlots(const int32_t* keys, const int32_t* slots, int64_t count, uint32_t* table) {
  GBT_DISPATCH(CountInSlots)(keys, slots, count, table);
}

template bool Slots(const Directory&, const int32_t*, int64_t, int32_t*);
template bool Slots(const Directory&, const int64_t*, int64_t, int32_t*);

}  // namespace gbt::simd
#endif
