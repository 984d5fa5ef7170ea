#include "core/simd/copy_blocks.h"

#include "core/simd/dispatch.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/copy_blocks.cc"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int64_t kVector = HWY_MAX_BYTES;
// Up to this many turns, setting up an unrolled loop takes longer than it saves.
constexpr int64_t kShortLoop = 12;
// Below this, the C library is no faster, and at some alignments takes half as long again.
constexpr int64_t kLibraryBytes = int64_t{64} << 10;
// From this on, the two sides of a copy would not stay in cache anyway.
constexpr int64_t kStreamingBytes = int64_t{16} << 20;

// The ways to copy one block. Each has a constant size or a tight loop.

template <int64_t kBytes>
struct Exactly {
  static HWY_INLINE void Copy(std::byte* out, const std::byte* in, int64_t /*block*/ = kBytes) {
    if constexpr (kBytes <= 16) {
      std::memcpy(out, in, kBytes);
    } else {
      const hn::CappedTag<uint8_t, kBytes> d;
      for (size_t i = 0; i < kBytes; i += hn::Lanes(d)) {
        hn::StoreU(hn::LoadU(d, reinterpret_cast<const uint8_t*>(in + i)), d,
                   reinterpret_cast<uint8_t*>(out + i));
      }
    }
  }
};

// From kBytes to twice that, as two moves that overlap.
template <int64_t kBytes>
struct BothEnds {
  static HWY_INLINE void Copy(std::byte* out, const std::byte* in, int64_t block) {
    Exactly<kBytes>::Copy(out, in);
    Exactly<kBytes>::Copy(out + (block - kBytes), in + (block - kBytes));
  }
};

// Aligned stores between two that may not be. Streaming ones bypass the cache.
template <int64_t kBytes, bool kStreams = false>
struct ByVectors {
  static HWY_INLINE void Copy(std::byte* out, const std::byte* in, int64_t block) {
    const hn::FixedTag<uint8_t, kBytes> d;
    const auto misalignment = static_cast<int64_t>(reinterpret_cast<uintptr_t>(out) % kBytes);
    Exactly<kBytes>::Copy(out, in);
#pragma GCC unroll 4
    for (int64_t i = kBytes - misalignment; i < block - kBytes; i += kBytes) {
      const auto bytes = hn::LoadU(d, reinterpret_cast<const uint8_t*>(in + i));
      if constexpr (kStreams) {
        hn::Stream(bytes, d, reinterpret_cast<uint8_t*>(out + i));
      } else {
        hn::Store(bytes, d, reinterpret_cast<uint8_t*>(out + i));
      }
    }
    if constexpr (kStreams) hwy::FlushStream();
    Exactly<kBytes>::Copy(out + (block - kBytes), in + (block - kBytes));
  }
};

struct ByLibrary {
  static HWY_INLINE void Copy(std::byte* out, const std::byte* in, int64_t block) {
    std::memcpy(out, in, block);
  }
};

template <class Way>
HWY_NOINLINE void CopyPlane(const LoopNest& nest, std::byte* out, const std::byte* in) {
  const int64_t block = nest.block;
  const Loop inner = nest[0];
  const Loop outer = nest[1];
  for (int64_t row = 0; row < outer.count; ++row) {
    std::byte* const to = out + row * outer.out_step;
    const std::byte* const from = in + row * outer.in_step;
    int64_t i = 0;
    // Unrolled by the compiler, each address would wait for the one before it.
    for (; i + 4 <= inner.count; i += 4) {
#pragma GCC unroll 4
      for (int64_t j = 0; j < 4; ++j) {
        Way::Copy(to + i * inner.out_step + j * inner.out_step,
                  from + i * inner.in_step + j * inner.in_step, block);
      }
    }
    for (; i < inner.count; ++i) {
      Way::Copy(to + i * inner.out_step, from + i * inner.in_step, block);
    }
  }
}

HWY_NOINLINE void ForEachPlane(const LoopNest& nest,
                               void (*copy)(const LoopNest&, std::byte*, const std::byte*)) {
  nest.ForEachOutside(2, [&](std::byte* out, const std::byte* in) { copy(nest, out, in); });
}

template <class Way>
HWY_NOINLINE void CopyNest(const LoopNest& nest) {
  if (nest.depth == 0) return Way::Copy(nest.out, nest.in, nest.block);
  const auto [count, out_step, in_step] = nest.loops[0];
  if (nest.depth > 1 || count > kShortLoop) return ForEachPlane(nest, CopyPlane<Way>);
  std::byte* const out = nest.out;
  const std::byte* const in = nest.in;
#pragma GCC unroll 1
  for (int64_t i = 0; i < count; ++i) Way::Copy(out + i * out_step, in + i * in_step, nest.block);
}

void CopyBlocks(const LoopNest& nest) {
  const int64_t block = nest.block;
  if (block == 1) return CopyNest<Exactly<1>>(nest);
  if (block == 2) return CopyNest<Exactly<2>>(nest);
  if (block == 4) return CopyNest<Exactly<4>>(nest);
  if (block == 8) return CopyNest<Exactly<8>>(nest);
  if (block == 16) return CopyNest<Exactly<16>>(nest);
  if (block < 4) return CopyNest<BothEnds<2>>(nest);
  if (block < 8) return CopyNest<BothEnds<4>>(nest);
  if (block < 16) return CopyNest<BothEnds<8>>(nest);
  if (block <= 32) return CopyNest<BothEnds<16>>(nest);
  if (block <= 64) return CopyNest<BothEnds<32>>(nest);
  // Short blocks whole pages apart evict one another from the cache. Wide stores, which overlap and
  // straddle lines, then take up to twice as long as narrow ones.
  const int64_t out_step = nest[0].out_step;
  if (block <= 256 && out_step != 0 && out_step % 4096 == 0) return CopyNest<ByVectors<16>>(nest);
  if (block <= kLibraryBytes) return CopyNest<ByVectors<kVector>>(nest);
  if (HWY_ARCH_X86 && block >= kStreamingBytes) return CopyNest<ByVectors<kVector, true>>(nest);
  CopyNest<ByLibrary>(nest);
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

void CopyBlocks(const LoopNest& nest) { GBT_DISPATCH(CopyBlocks)(nest); }

}  // namespace gbt::simd
#endif
