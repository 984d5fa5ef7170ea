#include "core/tensor/update.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>

#include "core/base/checked.h"
#include "core/simd/update_blocks.h"
#include "core/tensor/copy.h"
#include "core/tensor/plan.h"

namespace gbt {
namespace {

using simd::kCacheLine;
using simd::LoopNest;
using simd::Update;

// Whether small blocks are better added as whole vectors, after reordering the source.
bool GainsFromStaging(const LoopNest& nest) {
  int64_t contiguous = nest.block;
  for (int level = 0; nest[level].out_step == contiguous; ++level) contiguous *= nest[level].count;
  if (nest.block >= 16 || contiguous < kCacheLine) return false;
  // Words that the copy kernels would fetch one by one may as well be added so.
  const int64_t in_step = std::abs(nest[0].in_step);
  return nest.block < 4 || in_step == 0 || (nest.block == 4 && in_step <= 8) ||
         FinestInSource(nest) > 0;
}

// Adds a source that is strided, repeated or transposed. The copy kernels bring a tile of
// it into the destination's order, and that is added as long blocks.
class StagedAddition {
 public:
  explicit StagedAddition(Update update) : update_(update) {}

  void Run(LoopNest nest, int64_t bytes) {
    while (bytes > std::ssize(stage_)) {
      const int level = LevelToHalve(nest);
      const int64_t count = nest[level].count;
      const int64_t half = count > 2 * kCacheLine ? RoundUp(count / 2, kCacheLine) : count / 2;
      LoopNest first = nest;
      first.loops[level].count = half;
      Run(first, bytes / count * half);
      nest.Skip(level, half);
      bytes = bytes / count * (count - half);
    }
    AddTile(nest);
  }

 private:
  // The loop that reaches farthest on the side where it reaches less, so that a tile is compact on
  // both sides.
  static int LevelToHalve(const LoopNest& nest) {
    const auto reach = [&](int level) {
      const auto [count, out_step, in_step] = nest[level];
      return (count - 1) * (in_step == 0 ? out_step : std::min(out_step, std::abs(in_step)));
    };
    int farthest = 0;
    for (int level = 1; level < nest.depth; ++level) {
      if (reach(level) > reach(farthest)) farthest = level;
    }
    return farthest;
  }

  void AddTile(const LoopNest& tile) {
    LoopNest fetch = {stage_.data(), tile.in, tile.block, 0, {}};
    LoopNest add = {tile.out, stage_.data(), tile.block, 0, {}};
    int64_t step = tile.block;
    for (int level = 0; level < tile.depth; ++level) {
      const auto [count, out_step, in_step] = tile[level];
      if (count == 1) continue;
      fetch.loops[fetch.depth++] = {count, step, in_step};
      add.loops[add.depth++] = {count, out_step, step};
      step *= count;
    }
    CopyNest(fetch);
    Simplify(add);
    simd::UpdateBlocks(add, update_);
  }

  // Half of a first-level cache.
  alignas(kCacheLine) std::array<std::byte, size_t{16} << 10> stage_;
  Update update_;
};

[[gnu::noinline]] void AddStaged(const LoopNest& nest, int64_t blocks, Update update) {
  StagedAddition(update).Run(nest, blocks * nest.block);
}

}  // namespace

void UpdateNest(LoopNest& nest, Update update) {
  if (update == Update::kReplace) return CopyNest(nest);
  const int64_t blocks = Simplify(nest);
  if (IsFill(nest)) return simd::UpdateFromRepeated(nest, update);
  if (simd::TryUpdateFromReversed(nest, update)) return;
  if (blocks < kFewBlocks || nest.block > kCacheLine) return simd::UpdateBlocks(nest, update);
  if (GainsFromStaging(nest)) return AddStaged(nest, blocks, update);
  RunTiled(nest, [update](const LoopNest& tiled) { simd::UpdateBlocks(tiled, update); });
}

void UpdateElements(const tensor_view& to, const tensor_view& from, Update update,
                    int max_threads) {
  LoopNest nest;
  const int64_t blocks = Describe(to, from, nest);
  if (blocks == 0) return;
  if (const int threads = ThreadsToWrite(blocks * nest.block, max_threads); threads > 1) {
    return ForEachPart(to, from, threads, [update](const tensor_view& out, const tensor_view& in) {
      UpdateElements(out, in, update);
    });
  }
  if (blocks < kBlocksToReorder) return simd::UpdateBlocks(nest, update);
  UpdateNest(nest, update);
}

bool IsShift(const tensor_view& to, const tensor_view& from) {
  for (int axis = 0; axis < to.rank; ++axis) {
    if (to.shape[axis] > 1 && to.strides[axis] != from.strides[axis]) return false;
  }
  return true;
}

void UpdateFromShift(const tensor_view& to, const tensor_view& from, Update update) {
  LoopNest nest;
  if (Describe(to, from, nest) == 0) return;
  if (nest.in == nest.out && update == Update::kReplace) return;
  // As in memmove, writing moves towards the source, and so replaces only what has been read.
  Simplify(nest);
  if (nest.in < nest.out) {
    for (int level = 0; level < nest.depth; ++level) nest.Reverse(level);
  }
  simd::UpdateBlocks(nest, update);
}

}  // namespace gbt
