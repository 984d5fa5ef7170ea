#include "core/simd/fill.h"

#include "core/simd/dispatch.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/fill.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "core/simd/repeated-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

using Bytes = hn::ScalableTag<uint8_t>;

// From this on, memset is faster where the bytes are all alike.
constexpr int64_t kLibraryBytes = int64_t{32} << 10;

void FillRows(const LoopNest& nest, std::byte* out, const std::byte* in) {
  constexpr int64_t kVector = HWY_MAX_BYTES;
  const int64_t block = nest.block;
  const int64_t last = nest[0].count * block - kVector;
  const Loop rows = nest[1];
  for (int64_t row = 0; row < rows.count; ++row) {
    const auto blocks = Repeated(Bytes(), in + row * rows.in_step, block);
    auto* const to = reinterpret_cast<uint8_t*>(out + row * rows.out_step);
    if (last >= kLibraryBytes && hn::AllTrue(Bytes(), hn::Eq(blocks, hn::Broadcast<0>(blocks)))) {
      std::memset(to, hn::GetLane(blocks), last + kVector);
      continue;
    }
    // The stores between the first and the last are aligned, if whole blocks can be.
    const auto misalignment = static_cast<int64_t>(reinterpret_cast<uintptr_t>(to) % kVector);
    hn::StoreU(blocks, Bytes(), to);
#pragma GCC unroll 4
    for (int64_t i = (kVector - misalignment) & -block; i < last; i += kVector) {
      hn::StoreU(blocks, Bytes(), to + i);
    }
    hn::StoreU(blocks, Bytes(), to + last);
  }
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

void Fill(const LoopNest& nest) {
  const auto fill_rows = GBT_DISPATCH(FillRows);
  nest.ForEachOutside(2, [&](std::byte* out, const std::byte* in) { fill_rows(nest, out, in); });
}

}  // namespace gbt::simd
#endif
