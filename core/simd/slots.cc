#include "core/simd/dispatch.h"

#include "core/simd/slots.h"

#include <algorithm>
#include <array>
#include <limits>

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
  using Unsigned = hwy::MakeUnsigned<Key>;
  const hn::ScalableTag<Unsigned> wide;
  const hn::ScalableTag<uint32_t> d;
  const hn::RebindToSigned<decltype(d)> d_signed;
  // Unsigned keys shift faster.
  constexpr auto kSign = static_cast<Unsigned>(std::numeric_limits<Key>::min());
  const int shift = directory.shift;
  const auto first_cell =
      hn::Set(wide, (static_cast<Unsigned>(directory.origin) << kPageBits) + (kSign >> shift));
  const auto cells_at = [&](int64_t i) HWY_ATTR {
    const auto given = hn::LoadU(wide, reinterpret_cast<const Unsigned*>(keys + i));
    const auto cells = hn::ShiftRightSame(hn::Xor(given, hn::Set(wide, kSign)), shift);
    return hn::BitCast(d, hn::Sub(cells, first_cell));
  };
  const auto size = hn::Set(d, directory.size);
  const int32_t* starts = directory.starts;
  auto any = hn::Zero(d_signed);
  for (int64_t i = 0; i < count; i += hn::MaxLanes(d)) {
    auto cells = cells_at(i);
    if constexpr (sizeof(Key) == 8) {
      const auto next = cells_at(i + hn::MaxLanes(wide));
      const auto is_far = hn::Ne(hn::ConcatOdd(d, next, cells), hn::Zero(d));
      cells = hn::Or(hn::ConcatEven(d, next, cells), hn::VecFromMask(d, is_far));
    }
    const auto page = hn::Min(hn::ShiftRight<kPageBits>(cells), size);
    const auto start = hn::GatherIndex(d_signed, starts, hn::BitCast(d_signed, page));
    const auto within = hn::And(cells, hn::Set(d, (1 << kPageBits) - 1));
    hn::StoreU(hn::Add(start, hn::BitCast(d_signed, within)), d_signed, slots + i);
    any = hn::Or(any, start);
  }
  return hn::ReduceMin(d_signed, any) >= 0;
}

// Calls add(cell, row) for each row, a group at a time. A group's slots are read first, so that no
// load from a cell waits to learn where the stores before it go. Its rows lie far apart, since in
// ordered data neighbours share a cell, and would wait for each other.
template <class Unit, class Add>
HWY_INLINE void ForEachSlot(const int32_t* slots, int64_t count, Unit* table,
                            int64_t units_per_cell, const Add& add) {
  constexpr int64_t kGroup = 8;
  constexpr int64_t kFar = 64;
  const auto add_group = [&](int64_t first, int64_t step) HWY_ATTR {
    std::array<Unit*, kGroup> cells;
#pragma GCC unroll 8
    for (int64_t i = 0; i < kGroup; ++i)
      cells[i] = table + int64_t{slots[first + i * step]} * units_per_cell;
    asm volatile("" : : : "memory");  // Or the compiler moves those loads among the stores.
#pragma GCC unroll 8
    for (int64_t i = 0; i < kGroup; ++i) add(cells[i], first + i * step);
  };
  int64_t row = 0;
  for (; row + kGroup * kFar <= count; row += kGroup * kFar) {
    for (int64_t i = 0; i < kFar; ++i) add_group(row + i, kFar);
  }
  for (; row + kGroup <= count; row += kGroup) add_group(row, 1);
  for (; row < count; ++row) add(table + int64_t{slots[row]} * units_per_cell, row);
}

HWY_FLATTEN void CountRows(const int32_t* slots, int64_t count, SmallCell* table) {
  ForEachSlot(slots, count, table, 1, [](SmallCell* cell, int64_t) HWY_ATTR { ++cell->rows; });
}

// Whether most rows seem to share a slot. Each would then wait for the one before to store its
// extremes, which seldom change, so it pays to branch on whether they do.
HWY_INLINE bool AreCrowded(const int32_t* slots, int64_t count) {
  constexpr int64_t kProbes = 8;
  int64_t same = 0;
  for (int64_t i = 0; i < kProbes; ++i)
    same +=
        slots[count * i / (2 * kProbes)] == slots[count * (i + kProbes) / (2 * kProbes)] ? 1 : 0;
  return 2 * same > kProbes;
}

template <class T>
HWY_INLINE void Raise(T& greatest, T value) {
  if (value > greatest) [[unlikely]]
    greatest = value;
}

// A cell is one small vector, and so takes one load and one store.
template <class Key>
HWY_FLATTEN void CountInSlots(const Key* keys, const int32_t* slots, int64_t count,
                              SmallCell* table) {
  if (AreCrowded(slots, count)) {
    return ForEachSlot(slots, count, table, 1, [=](SmallCell* cell, int64_t row) HWY_ATTR {
      Raise(cell->greatest, static_cast<uint16_t>(keys[row]));
      Raise(cell->inverted_least, static_cast<uint16_t>(~keys[row]));
      ++cell->rows;
    });
  }
  const hn::FixedTag<uint16_t, 4> d;
  const hn::Repartition<uint32_t, decltype(d)> halves;
  const auto extremes = hn::Dup128VecFromValues(d, 0xFFFF, 0xFFFF, 0, 0, 0, 0, 0, 0);
  const auto least = hn::Dup128VecFromValues(d, 0, 0xFFFF, 0, 0, 0, 0, 0, 0);
  const auto one_row = hn::Dup128VecFromValues(halves, 0, 1, 0, 0);
  ForEachSlot(slots, count, table, 1, [=](SmallCell* cell, int64_t row) HWY_ATTR {
    const auto key = hn::Set(d, static_cast<uint16_t>(keys[row]));
    const auto widened =
        hn::Max(hn::LoadU(d, &cell->greatest), hn::Xor(hn::And(key, extremes), least));
    hn::StoreU(hn::BitCast(d, hn::Add(hn::BitCast(halves, widened), one_row)), d, &cell->greatest);
  });
}

// As AddWeight, but it always adds to two words. Then it branches only on a rare carry, and does
// not wait for a sum that is still on its way from memory.
HWY_INLINE void AddWeightToPair(Word* sum, SumScale scale, double weight) {
  if (scale.words <= 2) return AddWeight(sum, scale, weight);
  const OddMultiple parts(weight);
  const int bit = parts.exponent - scale.low;
  const int word = std::min(bit / 64, scale.words - 2);
  const Word upper = sum[word + 1];
  AddShifted(sum + word, 2, parts.odd, bit - 64 * word);
  if (sum[word + 1] < upper) AddShifted(sum, scale.words, 1, 64 * (word + 2));
}

template <class Key>
HWY_FLATTEN void WeighInSlots(const Key* keys, const double* weights, const int32_t* slots,
                              int64_t count, SumScale scale, Word* table) {
  const hn::FixedTag<Word, 2> d;
  const hn::Rebind<double, decltype(d)> doubles;
  constexpr Word kAbove = Word{1} << kWideKeyBits;
  const auto low_bits = hn::Set(d, kAbove - 1);
  const auto flips = hn::Dup128VecFromValues(d, kAbove, 2 * kAbove - 1);
  const auto count_all = [&](int64_t units_per_cell, auto add_weight) HWY_ATTR {
    ForEachSlot(slots, count, table, units_per_cell, [=](Word* cell, int64_t row) HWY_ATTR {
      const auto key = hn::Xor(hn::And(hn::Set(d, static_cast<Word>(keys[row])), low_bits), flips);
      const auto widened =
          hn::Max(hn::BitCast(doubles, hn::LoadU(d, cell)), hn::BitCast(doubles, key));
      hn::StoreU(hn::BitCast(d, widened), d, cell);
      add_weight(cell + 2, row);
    });
  };
  if (weights == nullptr && scale == SumScale{}) {
    if (!AreCrowded(slots, count)) return count_all(3, [](Word* sum, int64_t) HWY_ATTR { ++*sum; });
    return ForEachSlot(slots, count, table, 3, [=](Word* cell, int64_t row) HWY_ATTR {
      const Word key = static_cast<Word>(keys[row]) % kAbove + kAbove;
      Raise(cell[0], key);
      Raise(cell[1], key ^ (kAbove - 1));
      ++cell[2];
    });
  }
  VisitWords(scale.words, [&](auto words) HWY_ATTR {
    count_all(2 + words, [=](Word* sum, int64_t row) HWY_ATTR {
      AddWeightToPair(sum, {scale.low, words}, weights != nullptr ? weights[row] : 1);
    });
  });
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

template <class Key>
void CountInSlots(const Key* keys, const int32_t* slots, int64_t count, SmallCell* table) {
  GBT_DISPATCH(CountInSlots<Key>)(keys, slots, count, table);
}

void CountInSlots(const int32_t* slots, int64_t count, SmallCell* table) {
  GBT_DISPATCH(CountRows)(slots, count, table);
}

template <class Key>
void WeighInSlots(const Key* keys, const double* weights, const int32_t* slots, int64_t count,
                  SumScale scale, Word* table) {
  GBT_DISPATCH(WeighInSlots<Key>)(keys, weights, slots, count, scale, table);
}

template bool Slots(const Directory&, const int32_t*, int64_t, int32_t*);
template bool Slots(const Directory&, const int64_t*, int64_t, int32_t*);
template void CountInSlots(const int32_t*, const int32_t*, int64_t, SmallCell*);
template void CountInSlots(const int64_t*, const int32_t*, int64_t, SmallCell*);
template void WeighInSlots(const int32_t*, const double*, const int32_t*, int64_t, SumScale, Word*);
template void WeighInSlots(const int64_t*, const double*, const int32_t*, int64_t, SumScale, Word*);

}  // namespace gbt::simd
#endif
