// The inner loops that fit in a vector make a *cell*, and the next loop is a *run* of cells. A step
// loads a window of the source that holds several cells, shuffles it by a table, and stores it.
//
// With hardware masks, a step touches only its own bytes. Without them it loads and stores a whole
// vector, so the run must be dense in the output, where later steps overwrite the excess, and its
// last cells are copied byte by byte.
#include "core/simd/copy_shuffled.h"

#define GBT_USES_VBMI
#include "core/simd/dispatch.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/copy_shuffled.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr bool kHasMasks = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3;
constexpr bool kPermutesBytes = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL;
constexpr bool kHasShuffles = HWY_TARGET != HWY_SSE2 && HWY_TARGET != HWY_EMU128;

// The bytes that some loops touch.
struct Footprint {
  int64_t blocks;
  int64_t out_span;
  int64_t in_span;
  int64_t in_below;  // How far the source reaches below its first block.

  Footprint Repeated(const Loop& loop) const {
    const int64_t reach = (loop.count - 1) * loop.in_step;
    return {blocks * loop.count, out_span + (loop.count - 1) * loop.out_step,
            in_span + std::abs(reach), in_below + std::max<int64_t>(-reach, 0)};
  }
};

struct Plan {
  static constexpr uint8_t kGap = 0xFF;

  Loop run;
  Loop rows;
  int64_t cells_per_step;
  int64_t last_step;     // The last cell at which a step stays inside the run.
  int64_t window_below;  // How far a window starts below its step's first block.
  int64_t window_bytes;
  std::array<uint8_t, HWY_MAX_BYTES> table;  // For each byte stored, its place in the window.

  void FillTable(const LoopNest& nest, int run_level) {
    table.fill(kGap);
    int64_t span = nest.block;
    for (int64_t i = 0; i < span; ++i) table[i] = static_cast<uint8_t>(window_below + i);
    for (int level = 0; level <= run_level; ++level) {
      const Loop loop = nest[level];
      const int64_t count = level == run_level ? cells_per_step : loop.count;
      for (int64_t turn = 1; turn < count; ++turn) {
        for (int64_t i = 0; i < span; ++i) {
          if (table[i] == kGap) continue;
          table[turn * loop.out_step + i] = static_cast<uint8_t>(table[i] + turn * loop.in_step);
        }
      }
      span += (count - 1) * loop.out_step;
    }
  }
};

// Moves lanes of type Lane within vectors of type D, which are loaded and stored as bytes.
template <class D>
class Shuffler {
 public:
  explicit HWY_INLINE Shuffler(const Plan& plan)
      : indices_(Indices(hn::LoadU(Bytes(), plan.table.data()))),
        loaded_(hn::FirstN(Bytes(), plan.window_bytes)),
        stored_(hn::Ne(hn::LoadU(Bytes(), plan.table.data()), hn::Set(Bytes(), Plan::kGap))) {}

  HWY_INLINE auto Load(const std::byte* window) const {
    const auto* from = reinterpret_cast<const uint8_t*>(window);
    const auto bytes =
        kHasMasks ? hn::MaskedLoad(loaded_, Bytes(), from) : hn::LoadU(Bytes(), from);
    return hn::BitCast(Bytes(), hn::TableLookupLanes(hn::BitCast(D(), bytes), indices_));
  }

  template <class V>
  HWY_INLINE void Store(V bytes, std::byte* out) const {
    // A store without a mask need not fetch the line that it replaces.
    if (kHasMasks && !hn::AllTrue(Bytes(), stored_)) {
      hn::BlendedStore(bytes, stored_, Bytes(), reinterpret_cast<uint8_t*>(out));
    } else {
      hn::StoreU(bytes, Bytes(), reinterpret_cast<uint8_t*>(out));
    }
  }

 private:
  using Bytes = hn::Repartition<uint8_t, D>;

  static HWY_INLINE auto Indices(hn::Vec<Bytes> table) {
    const auto offsets = hn::And(hn::BitCast(D(), table), hn::Set(D(), D().MaxBytes() - 1));
    return hn::IndicesFromVec(D(), hn::ShiftRight<hwy::FloorLog2(sizeof(hn::TFromD<D>))>(offsets));
  }

  decltype(hn::IndicesFromVec(D(), hn::Zero(D()))) indices_;
  hn::Mask<Bytes> loaded_;
  hn::Mask<Bytes> stored_;
};

template <class D>
HWY_NOINLINE void CopyRuns(const Plan& plan, std::byte* out, const std::byte* in) {
  const Shuffler<D> shuffler(plan);
  const Loop run = plan.run;
  const Loop rows = plan.rows;
  const int64_t step = plan.cells_per_step;
  const int64_t last = plan.last_step;
  const int64_t below = plan.window_below;
  for (int64_t row = 0; row < rows.count; ++row) {
    std::byte* const to = out + row * rows.out_step;
    const std::byte* const window = in + row * rows.in_step - below;
    if (run.in_step == 0) {
      // One cell fills the run, and there may be nothing to read beyond it.
      std::array<std::byte, D().MaxBytes()> padded{};
      if constexpr (!kHasMasks) std::memcpy(padded.data(), window, plan.window_bytes);
      const auto cells = shuffler.Load(kHasMasks ? window : padded.data());
#pragma GCC unroll 4
      for (int64_t i = 0; i < last; i += step) shuffler.Store(cells, to + i * run.out_step);
      shuffler.Store(cells, to + last * run.out_step);
    } else {
#pragma GCC unroll 2
      for (int64_t i = 0; i < last; i += step) {
        shuffler.Store(shuffler.Load(window + i * run.in_step), to + i * run.out_step);
      }
      shuffler.Store(shuffler.Load(window + last * run.in_step), to + last * run.out_step);
    }
    for (int64_t i = last + step; !kHasMasks && i < run.count; ++i) {
      for (int64_t byte = 0; byte < run.out_step; ++byte) {
        to[i * run.out_step + byte] = window[i * run.in_step + plan.table[byte]];
      }
    }
  }
}

template <class D>
bool TryWith(const LoopNest& nest) {
  constexpr int64_t kVector = D().MaxBytes();
  if (nest.block > kVector / 2) return false;
  Footprint cell = {1, nest.block, nest.block, 0};
  int level = 0;
  for (; level + 1 < nest.depth; ++level) {
    const Footprint larger = cell.Repeated(nest[level]);
    if (std::max(larger.out_span, larger.in_span) > kVector) break;
    cell = larger;
  }

  const Loop run = nest.loops[level];
  const int64_t in_step = std::abs(run.in_step);
  const int64_t cells =
      std::min({run.count, 1 + (kVector - cell.out_span) / run.out_step,
                in_step == 0 ? run.count : 1 + (kVector - cell.in_span) / in_step});
  const Footprint step = cell.Repeated({cells, run.out_step, run.in_step});
  if (step.blocks < 2) return false;

  Plan plan = {run, nest[level + 1], cells, run.count - cells, step.in_below, step.in_span, {}};
  if constexpr (!kHasMasks) {
    if (run.out_step != cell.blocks * nest.block) return false;
    const int64_t cells_stored = 1 + (kVector - 1) / run.out_step;
    const int64_t cells_loaded =
        in_step == 0 ? 1 : 1 + (kVector - cell.in_span + in_step - 1) / in_step;
    plan.last_step = run.count - std::max(cells_stored, cells_loaded);
    if (plan.last_step < 0) return false;
    // The excess of a window lies towards the cells to come.
    if (run.in_step < 0) plan.window_below += kVector - step.in_span;
  }
  plan.FillTable(nest, level);
  nest.ForEachOutside(level + 2,
                      [&](std::byte* out, const std::byte* in) { CopyRuns<D>(plan, out, in); });
  return true;
}

[[maybe_unused]] bool MovesWholeWords(const LoopNest& nest) {
  int64_t offsets = nest.block;
  for (int level = 0; level < nest.depth; ++level) {
    offsets |= nest[level].out_step | nest[level].in_step;
  }
  return offsets % 4 == 0;
}

bool TryShuffles(const LoopNest& nest) {
  if constexpr (kPermutesBytes) {
    return TryWith<hn::ScalableTag<uint8_t>>(nest);
  } else if constexpr (kHasShuffles) {
    // Words can cross a whole vector, but bytes only 128 bits of it.
    return MovesWholeWords(nest) ? TryWith<hn::ScalableTag<uint32_t>>(nest)
                                 : TryWith<hn::Full128<uint8_t>>(nest);
  } else {
    return false;
  }
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

bool TryCopyShuffled(const LoopNest& nest) { return GBT_DISPATCH(TryShuffles)(nest); }

}  // namespace gbt::simd
#endif
