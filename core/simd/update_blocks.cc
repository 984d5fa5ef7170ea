#include "core/simd/update_blocks.h"

#include "core/simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/update_blocks.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "core/simd/repeated-inl.h"
#include "core/simd/update-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

// Runs the two innermost loops of a nest.
using Plane = void (*)(const LoopNest& nest, std::byte* out, const std::byte* in);

template <class Way>
void UpdatePlane(const LoopNest& nest, std::byte* out, const std::byte* in) {
  const int64_t block = nest.block;
  const Loop inner = nest[0];
  const Loop outer = nest[1];
  for (int64_t row = 0; row < outer.count; ++row) {
    std::byte* const to = out + row * outer.out_step;
    const std::byte* const from = in + row * outer.in_step;
    int64_t i = 0;
    if constexpr (Way::kFixedBytes != 0) {
      for (; i + 4 <= inner.count; i += 4) {
#pragma GCC unroll 4
        for (int64_t j = 0; j < 4; ++j) {
          Way::Run(to + i * inner.out_step + j * inner.out_step,
                   from + i * inner.in_step + j * inner.in_step, block);
        }
      }
    }
    for (; i < inner.count; ++i) Way::Run(to + i * inner.out_step, from + i * inner.in_step, block);
  }
}

template <class Operation>
void UpdatePlaneFromRepeated(const LoopNest& nest, std::byte* out, const std::byte* in) {
  using Piece = Operation::template Piece<HWY_MAX_BYTES>;
  const int64_t block = nest.block;
  const int64_t bytes = nest[0].count * block;
  const Loop rows = nest[1];
  for (int64_t row = 0; row < rows.count; ++row) {
    const Piece value = Repeated(hn::DFromV<Piece>(), in + row * rows.in_step, block);
    std::byte* const to = out + row * rows.out_step;
    const auto combined = [&](int64_t i) HWY_ATTR {
      return Operation::Combine(LoadPiece<Piece>(to + i), value);
    };
    if (bytes >= kBytesToAlign) {
      StoreAlignedPairs(to, bytes, block, combined);
    } else if (bytes >= 2 * kVector) {
      StorePairs(to, 0, bytes, combined);
    } else {
      const Piece last = combined(bytes - kVector);
      StorePiece(combined(0), to);
      StorePiece(last, to + (bytes - kVector));
    }
  }
}

Plane PlaneOfBlocks(const LoopNest& nest, Update update) {
  const int64_t block = nest.block;
  const auto lead = reinterpret_cast<uintptr_t>(nest.out) - reinterpret_cast<uintptr_t>(nest.in);
  const bool down = block > 2 * kVector && lead < static_cast<uintptr_t>(block);
  return WithOperation(update, [&]<class Operation>(Operation) -> Plane {
    if (down && (update != Update::kReplace || block < Memmove::kLeastBytes)) {
      return UpdatePlane<Downwards<Operation>>;
    }
    return WithWay<Operation>(block, []<class Way>(Way) -> Plane { return UpdatePlane<Way>; });
  });
}

Plane PlaneFromRepeated(Update update) {
  return WithOperation(update, []<class Operation>(Operation) -> Plane {
    return UpdatePlaneFromRepeated<Operation>;
  });
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {
namespace {

void ForEachPlane(const LoopNest& nest,
                  void (*run)(const LoopNest&, std::byte*, const std::byte*)) {
  nest.ForEachOutside(2, [&](std::byte* out, const std::byte* in) { run(nest, out, in); });
}

}  // namespace

void UpdateBlocks(const LoopNest& nest, Update update) {
  ForEachPlane(nest, GBT_DISPATCH(PlaneOfBlocks)(nest, update));
}

void UpdateFromRepeated(const LoopNest& nest, Update update) {
  ForEachPlane(nest, GBT_DISPATCH(PlaneFromRepeated)(update));
}

}  // namespace gbt::simd
#endif
