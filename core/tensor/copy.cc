#include "core/tensor/copy.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/base/parallel.h"
#include "core/simd/columns_to_rows.h"
#include "core/simd/copy_blocks.h"
#include "core/simd/copy_shuffled.h"
#include "core/simd/fill.h"
#include "core/simd/loop_nest.h"
#include "core/simd/rows_to_columns.h"
#include "core/tensor/view.h"

namespace gbt {
namespace {

using simd::kCacheLine;
using simd::Loop;
using simd::LoopNest;

static_assert(LoopNest::kMaxDepth > TENSOR_MAX_RANK);

// With fewer blocks, reordering the loops takes longer than it could save.
constexpr int64_t kBlocksToReorder = 16;
// With fewer, preparing a vector kernel takes longer than copying them one by one.
constexpr int64_t kFewBlocks = 64;
// The blocks along a tile's edge. Their cache lines stay in the first level.
constexpr int64_t kTileBlocks = 64;
// A thread is worth waking only to copy at least this much.
constexpr int64_t kBytesPerThread = int64_t{1} << 20;

// Fills `nest` with a loop for each axis. The last axes, as far as both sides are contiguous along
// them, become one block of bytes instead. Returns the number of blocks.
int64_t Describe(const tensor_view& to, const tensor_view& from, LoopNest& nest) {
  const int64_t size = SizeOf(to.dtype);
  int64_t block = size;
  int64_t blocks = 1;
  int depth = 0;
  for (int axis = to.rank - 1; axis >= 0; --axis) {
    const int64_t count = to.shape[axis];
    if (count == 0) return 0;
    if (count == 1) continue;
    const Loop loop = {count, to.strides[axis] * size, from.strides[axis] * size};
    if (loop.out_step == block && loop.in_step == block) {
      block *= count;
    } else {
      nest.loops[depth++] = loop;
      blocks *= count;
    }
  }
  nest.out = static_cast<std::byte*>(to.data);
  nest.in = static_cast<const std::byte*>(from.data);
  nest.block = block;
  nest.depth = depth;
  return blocks;
}

// Reorders the loops to write in order of address, and merges them where it can. Returns the number
// of blocks.
int64_t Simplify(LoopNest& nest) {
  for (int level = 0; level < nest.depth; ++level) {
    if (nest.loops[level].out_step < 0) nest.Reverse(level);
    for (int i = level; i > 0 && nest.loops[i - 1].out_step > nest.loops[i].out_step; --i) {
      std::swap(nest.loops[i - 1], nest.loops[i]);
    }
  }

  // A loop that carries on where the block or the loop inside it ends is merged into that.
  const auto continues = [](int64_t step, int64_t count, int64_t next_step) {
    return next_step - step == step * (count - 1);
  };
  int64_t block = nest.block;
  int64_t blocks = 1;
  int depth = 0;
  for (int level = 0; level < nest.depth; ++level) {
    const auto [count, out_step, in_step] = nest.loops[level];
    if (depth == 0 && out_step == block && in_step == block) {
      block *= count;
      continue;
    }
    blocks *= count;
    Loop& inner = nest.loops[std::max(depth - 1, 0)];
    if (depth > 0 && continues(inner.out_step, inner.count, out_step) &&
        continues(inner.in_step, inner.count, in_step)) {
      inner.count *= count;
    } else {
      nest.loops[depth++] = {count, out_step, in_step};
    }
  }
  nest.block = block;
  nest.depth = depth;
  return blocks;
}

// The loop that reads most nearly in order of address.
int FinestInSource(const LoopNest& nest) {
  int finest = 0;
  for (int level = 1; level < nest.depth; ++level) {
    const int64_t step = std::abs(nest[level].in_step);
    if (step != 0 && step < std::abs(nest[finest].in_step)) finest = level;
  }
  return finest;
}

// Whether the innermost loop writes contiguous blocks that tile a vector.
bool WritesLanes(const LoopNest& nest, int64_t widest) {
  const int64_t size = nest.block;
  return size <= widest && (size & (size - 1)) == 0 && nest[0].out_step == size;
}

bool IsFill(const LoopNest& nest) {
  return WritesLanes(nest, 16) && nest[0].in_step == 0 && nest[0].count * nest.block >= kCacheLine;
}

// Whether each side is contiguous along a loop of its own.
bool IsTransposition(const LoopNest& nest, int finest) {
  return WritesLanes(nest, 8) && std::abs(nest[finest].in_step) == nest.block &&
         std::max(nest[0].count, nest[finest].count) * nest.block >= kCacheLine;
}

void Transpose(LoopNest& nest) {
  if (nest[1].in_step < 0) nest.Reverse(1);
  if (nest[0].count >= std::min(nest[1].count, kCacheLine)) return simd::RowsToColumns(nest);
  std::swap(nest.loops[0], nest.loops[1]);
  simd::ColumnsToRows(nest);
}

// Runs the second loop over short stretches of the first, so that it finds their lines in cache.
void CopyTiled(LoopNest& nest) {
  const auto [count, out_step, in_step] = nest[0];
  const int64_t tiles = count / kTileBlocks;
  if (tiles < 2) return simd::CopyBlocks(nest);
  LoopNest tiled = nest;
  tiled.loops[0].count = kTileBlocks;
  for (int level = tiled.depth++; level > 2; --level) tiled.loops[level] = tiled.loops[level - 1];
  tiled.loops[2] = {tiles, out_step * kTileBlocks, in_step * kTileBlocks};
  simd::CopyBlocks(tiled);
  simd::CopyRemainder(nest, tiles * kTileBlocks);
}

// Chooses the kernel, and reorders the loops for it.
[[gnu::noinline]] void Run(LoopNest& nest) {
  const int64_t blocks = Simplify(nest);
  if (blocks < kFewBlocks || nest.block > kCacheLine) return simd::CopyBlocks(nest);
  if (IsFill(nest)) return simd::Fill(nest);
  const int finest = FinestInSource(nest);
  const bool transposes = finest > 0 && IsTransposition(nest, finest);
  if (!transposes && simd::TryCopyShuffled(nest)) return;
  if (finest > 1) std::swap(nest.loops[1], nest.loops[finest]);
  if (transposes) return Transpose(nest);
  // A short inner loop would spend its time starting and stopping.
  const bool swaps = nest[0].count < 8 && nest[1].count > nest[0].count;
  if (swaps) std::swap(nest.loops[0], nest.loops[1]);
  if (finest > 0 || swaps) return CopyTiled(nest);
  simd::CopyBlocks(nest);
}

// The axis to split among threads: of those long enough to give each part a tile, the one with the
// largest stride in `to`. If there is none, the longest.
int AxisToShare(const tensor_view& to, int64_t parts) {
  const auto merit = [&](int axis) {
    const int64_t extent = to.shape[axis];
    return std::pair(std::min(extent, parts * kTileBlocks),
                     extent > 1 ? std::abs(to.strides[axis]) : 0);
  };
  int best = 0;
  for (int axis = 1; axis < to.rank; ++axis) {
    if (merit(axis) > merit(best)) best = axis;
  }
  return best;
}

// One of `parts` even stretches of an axis.
tensor_view Part(tensor_view view, int axis, int64_t part, int64_t parts) {
  const int64_t each = view.shape[axis] / parts;
  const int64_t extra = view.shape[axis] % parts;
  const int64_t begin = part * each + std::min(part, extra);
  view.data = static_cast<std::byte*>(view.data) + begin * view.strides[axis] * SizeOf(view.dtype);
  view.shape[axis] = each + (part < extra ? 1 : 0);
  return view;
}

[[gnu::noinline]] void CopyOnThreads(const tensor_view& to, const tensor_view& from, int threads) {
  // Several parts for each thread, so that one that starts late holds nobody up.
  const int64_t wanted = int64_t{4} * threads;
  const int axis = AxisToShare(to, wanted);
  const int64_t parts = std::min(wanted, to.shape[axis]);
  ParallelFor(parts, threads, [&](int64_t part, int /*worker*/) {
    CopyElements(Part(to, axis, part, parts), Part(from, axis, part, parts));
  });
}

}  // namespace

void CopyElements(const tensor_view& to, const tensor_view& from, int max_threads) {
  LoopNest nest;
  const int64_t blocks = Describe(to, from, nest);
  if (blocks == 0) return;
  const int64_t bytes = blocks * nest.block;
  if (bytes >= 2 * kBytesPerThread) {
    const int threads = ThreadsFor(bytes / kBytesPerThread, max_threads);
    if (threads > 1) return CopyOnThreads(to, from, threads);
  }
  if (blocks < kBlocksToReorder) return simd::CopyBlocks(nest);
  Run(nest);
}

}  // namespace gbt
