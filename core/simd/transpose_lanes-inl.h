// The step that the two transposing kernels share. Highway includes this once for each target.
#if defined(GBT_SIMD_TRANSPOSE_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GBT_SIMD_TRANSPOSE_LANES_INL_H
#undef GBT_SIMD_TRANSPOSE_LANES_INL_H
#else
#define GBT_SIMD_TRANSPOSE_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A vector is made of 128-bit groups, within which shuffles are cheap on every target.
inline constexpr int64_t kGroupBytes = 16;
inline constexpr int64_t kGroups = HWY_MAX_BYTES / kGroupBytes;

using Bytes = hn::ScalableTag<uint8_t>;
using GroupTable = std::array<uint8_t, kGroupBytes>;

// Sees each group as kWays lanes, and swaps lane j of vector i with lane i of vector j.
template <size_t kWays>
HWY_INLINE void TransposeLanes(std::array<hn::Vec<Bytes>, kWays>& vectors) {
  const hn::ScalableTag<hwy::UnsignedFromSize<kGroupBytes / kWays>> d;
  constexpr size_t kRounds = hwy::FloorLog2(kWays);
#pragma GCC unroll 4
  for (size_t round = 0; round < kRounds; ++round) {
    const auto before = vectors;
#pragma GCC unroll 8
    for (size_t i = 0; i < kWays / 2; ++i) {
      const auto a = hn::BitCast(d, before[i]);
      const auto b = hn::BitCast(d, before[i + kWays / 2]);
      vectors[2 * i] = hn::BitCast(Bytes(), hn::InterleaveLower(d, a, b));
      vectors[2 * i + 1] = hn::BitCast(Bytes(), hn::InterleaveUpper(d, a, b));
    }
  }
}

}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
