#if defined(GBT_SIMD_REPEATED_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GBT_SIMD_REPEATED_INL_H
#undef GBT_SIMD_REPEATED_INL_H
#else
#define GBT_SIMD_REPEATED_INL_H
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Lane, class D>
HWY_INLINE hn::Vec<D> RepeatedLane(D d, const std::byte* in) {
  Lane lane = 0;
  std::memcpy(&lane, in, sizeof lane);
  return hn::BitCast(d, hn::Set(hn::Repartition<Lane, D>(), lane));
}

// A vector of copies of one block, of 1, 2, 4, 8 or 16 bytes.
template <class D>
HWY_INLINE hn::Vec<D> Repeated(D d, const std::byte* in, int64_t block) {
  if (block == 1) return RepeatedLane<uint8_t>(d, in);
  if (block == 2) return RepeatedLane<uint16_t>(d, in);
  if (block == 4) return RepeatedLane<uint32_t>(d, in);
  if (block == 8) return RepeatedLane<uint64_t>(d, in);
  const hn::Repartition<uint8_t, D> bytes;
  return hn::BitCast(d, hn::LoadDup128(bytes, reinterpret_cast<const uint8_t*>(in)));
}

}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
