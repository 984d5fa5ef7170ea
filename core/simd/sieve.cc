#include "core/simd/dispatch.h"

#include "core/simd/sieve.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/sieve.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/simd/marks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

// The low half of key >> shift, for a vector of keys.
template <class D, class Key>
HWY_INLINE hn::Vec<D> LoadCells(D d, const Key* keys, int shift) {
  const hn::Repartition<Key, D> wide;
  const auto load = [&](size_t first) HWY_ATTR {
    return hn::BitCast(d, hn::ShiftRightSame(hn::LoadU(wide, keys + first), shift));
  };
  if constexpr (sizeof(Key) == 4) return load(0);
  return hn::ConcatEven(d, load(hn::MaxLanes(wide)), load(0));
}

// The word that holds each cell's bit.
template <class D, class V = hn::Vec<D>>
HWY_INLINE V WordsOf(D d, const uint32_t* words, V cells) {
  const V index = hn::ShiftRight<5>(cells);
  if constexpr (hn::MaxLanes(D()) == 16) {
    const auto lanes = hn::IndicesFromVec(d, hn::And(index, hn::Set(d, 31)));
    const auto quarter = [&](int i) HWY_ATTR {
      return hn::TwoTablesLookupLanes(d, hn::LoadU(d, words + 32 * i),
                                      hn::LoadU(d, words + 32 * i + 16), lanes);
    };
    const auto odd = hn::TestBit(index, hn::Set(d, 32));
    return hn::IfThenElse(hn::TestBit(index, hn::Set(d, 64)),
                          hn::IfThenElse(odd, quarter(3), quarter(2)),
                          hn::IfThenElse(odd, quarter(1), quarter(0)));
  } else {
    const V within = hn::And(index, hn::Set(d, Sieve::kBits / 32 - 1));
    return hn::GatherIndex(d, words, hn::BitCast(hn::RebindToSigned<D>(), within));
  }
}

template <class Key>
void Sift(const Sieve& sieve, const Key* HWY_RESTRICT keys, int64_t count,
          uint64_t* HWY_RESTRICT marks) {
  const hn::ScalableTag<uint32_t> d;
  const auto admitted = [&](int64_t first) HWY_ATTR {
    const auto cells = LoadCells(d, keys + first, sieve.shift);
    const auto bit = hn::Shl(hn::Set(d, 1), hn::And(cells, hn::Set(d, 31)));
    return hn::TestBit(WordsOf(d, sieve.words.data(), cells), bit);
  };
  StoreMarks(d, count, admitted, marks);
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

template <class Key>
void Sift(const Sieve& sieve, const Key* keys, int64_t count, uint64_t* marks) {
  GBT_DISPATCH(Sift<Key>)(sieve, keys, count, marks);
}

template void Sift(const Sieve&, const int32_t*, int64_t, uint64_t*);
template void Sift(const Sieve&, const int64_t*, int64_t, uint64_t*);

}  // namespace gbt::simd
#endif
