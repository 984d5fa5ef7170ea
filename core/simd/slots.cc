#include "core/simd/dispatch.h"

#include "core/simd/slots.h"

#include <array>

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

// A cell is one small vector, and so takes one load and one store.
void CountInSlots(const int32_t* HWY_RESTRICT keys, const int32_t* HWY_RESTRICT slots,
                  int64_t count, SmallCell* table) {
  const hn::FixedTag<uint16_t, 4> d;
  const hn::Repartition<uint32_t, decltype(d)> halves;
  const auto is_not_greatest = hn::Dup128VecFromValues(d, 0, 0xFFFF, 0xFFFF, 0xFFFF, 0, 0, 0, 0);
  const auto is_not_least = hn::Dup128VecFromValues(d, 0xFFFF, 0, 0xFFFF, 0xFFFF, 0, 0, 0, 0);
  const auto one_row = hn::Dup128VecFromValues(halves, 0, 1, 0, 0);
  for (int64_t first = 0; first < count; first += kSlotGroup) {
    std::array<uint16_t*, kSlotGroup> cells;
#pragma GCC unroll 8
    for (int i = 0; i < kSlotGroup; ++i) cells[i] = &table[slots[first + i]].greatest;
    asm volatile("" : : : "memory");  // Or the compiler moves those loads among the stores.
#pragma GCC unroll 8
    for (int i = 0; i < kSlotGroup; ++i) {
      const auto key = hn::Set(d, static_cast<uint16_t>(keys[first + i]));
      const auto raised = hn::Max(hn::LoadU(d, cells[i]), hn::AndNot(is_not_greatest, key));
      const auto widened = hn::BitCast(halves, hn::Min(raised, hn::Or(is_not_least, key)));
      hn::StoreU(hn::BitCast(d, hn::Add(widened, one_row)), d, cells[i]);
    }
  }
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

void CountInSlots(const int32_t* keys, const int32_t* slots, int64_t count, SmallCell* table) {
  GBT_DISPATCH(CountInSlots)(keys, slots, count, table);
}

template bool Slots(const Directory&, const int32_t*, int64_t, int32_t*);
template bool Slots(const Directory&, const int64_t*, int64_t, int32_t*);

}  // namespace gbt::simd
#endif
