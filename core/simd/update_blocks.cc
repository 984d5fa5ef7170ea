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

// Updates a vector or more of contiguous output. source(i) is the vector for out + i.
template <class Operation, class Source>
HWY_INLINE void UpdateRun(std::byte* out, int64_t bytes, int64_t period, const Source& source) {
  const auto combined = [&](int64_t i) HWY_ATTR {
    return Operation::Combine(LoadPiece<decltype(source(i))>(out + i), source(i));
  };
  if (bytes >= kBytesToAlign) return StoreAlignedPairs(out, bytes, period, combined);
  if (bytes >= 2 * kVector) return StorePairs(out, 0, bytes, combined);
  const auto last = combined(bytes - kVector);
  StorePiece(combined(0), out);
  StorePiece(last, out + (bytes - kVector));
}

template <class Operation>
void UpdatePlaneFromRepeated(const LoopNest& nest, std::byte* out, const std::byte* in) {
  using Piece = Operation::template Piece<kVector>;
  const int64_t block = nest.block;
  const int64_t bytes = nest[0].count * block;
  const Loop rows = nest[1];
  for (int64_t row = 0; row < rows.count; ++row) {
    const Piece value = Repeated(hn::DFromV<Piece>(), in + row * rows.in_step, block);
    UpdateRun<Operation>(out + row * rows.out_step, bytes, block,
                         [&](int64_t /*i*/) HWY_ATTR { return value; });
  }
}

template <class Operation>
void UpdatePlaneFromReversed(const LoopNest& nest, std::byte* out, const std::byte* in) {
  using Piece = Operation::template Piece<kVector>;
  constexpr int64_t kLane = Operation::kLaneBytes;
  const int64_t bytes = nest[0].count * kLane;
  const Loop rows = nest[1];
  for (int64_t row = 0; row < rows.count; ++row) {
    const std::byte* const top = in + row * rows.in_step + (kLane - kVector);
    UpdateRun<Operation>(out + row * rows.out_step, bytes, kLane, [&](int64_t i) HWY_ATTR {
      return hn::Reverse(hn::DFromV<Piece>(), LoadPiece<Piece>(top - i));
    });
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

Plane PlaneFromReversed(int64_t block, Update update) {
  return WithOperation(update, [&]<class Operation>(Operation) -> Plane {
    return block == Operation::kLaneBytes ? UpdatePlaneFromReversed<Operation> : nullptr;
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

bool TryUpdateFromReversed(const LoopNest& nest, Update update) {
  const auto [count, out_step, in_step] = nest[0];
  if (out_step != nest.block || in_step != -out_step || count * out_step < kCacheLine) return false;
  const auto run = GBT_DISPATCH(PlaneFromReversed)(nest.block, update);
  if (run != nullptr) ForEachPlane(nest, run);
  return run != nullptr;
}

}  // namespace gbt::simd
#endif
