// Between vector masks and bitmaps of one bit per item. Compiled once per target.
#if defined(GBT_SIMD_MARKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GBT_SIMD_MARKS_INL_H
#undef GBT_SIMD_MARKS_INL_H
#else
#define GBT_SIMD_MARKS_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The mask of the vector that starts at item `first`, a multiple of its length.
template <class D>
HWY_INLINE hn::Mask<D> LoadMarks(D d, const uint64_t* marks, int64_t first) {
  const uint64_t word = marks[first >> 6] >> (first & 63);
  return hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&word));
}

// Writes the bits that mask_at(first) gives for each vector of items, on to a whole word.
template <class D, class MaskAt>
HWY_INLINE void StoreMarks(D d, int64_t count, const MaskAt& mask_at, uint64_t* marks) {
  for (int64_t first = 0; first < count; first += 64) {
    uint64_t word = 0;
    for (int64_t lane = 0; lane < 64; lane += hn::MaxLanes(d)) {
      word |= hn::BitsFromMask(d, mask_at(first + lane)) << lane;
    }
    marks[first / 64] = word;
  }
}

}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
