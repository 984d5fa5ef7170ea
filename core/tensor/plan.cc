#include "core/tensor/plan.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace gbt {
namespace {

using simd::Loop;
using simd::LoopNest;

// The blocks along a tile's edge. Their cache lines stay in the first level.
constexpr int64_t kTileBlocks = 64;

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
  const int64_t begin = PartBegin(view.shape[axis], part, parts);
  view.data = static_cast<std::byte*>(view.data) + begin * view.strides[axis] * SizeOf(view.dtype);
  view.shape[axis] = PartBegin(view.shape[axis], part + 1, parts) - begin;
  return view;
}

}  // namespace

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

int FinestInSource(const LoopNest& nest) {
  int finest = 0;
  for (int level = 1; level < nest.depth; ++level) {
    const int64_t step = std::abs(nest[level].in_step);
    if (step != 0 && step < std::abs(nest[finest].in_step)) finest = level;
  }
  return finest;
}

void RunTiled(LoopNest& nest, FunctionRef<void(const LoopNest&)> kernel) {
  const int finest = FinestInSource(nest);
  if (finest > 1) std::swap(nest.loops[1], nest.loops[finest]);
  // A short inner loop would spend its time starting and stopping.
  const bool swaps = nest[0].count < 8 && nest[1].count > nest[0].count;
  if (swaps) std::swap(nest.loops[0], nest.loops[1]);
  const auto [count, out_step, in_step] = nest[0];
  const int64_t tiles = count / kTileBlocks;
  if ((finest == 0 && !swaps) || tiles < 2) return kernel(nest);

  // The second loop runs over short stretches of the first, so that it finds their lines in cache.
  LoopNest tiled = nest;
  tiled.loops[0].count = kTileBlocks;
  for (int level = tiled.depth++; level > 2; --level) tiled.loops[level] = tiled.loops[level - 1];
  tiled.loops[2] = {tiles, out_step * kTileBlocks, in_step * kTileBlocks};
  kernel(tiled);
  if (count == tiles * kTileBlocks) return;
  nest.Skip(0, tiles * kTileBlocks);
  kernel(nest);
}

void ForEachPart(const tensor_view& to, const tensor_view& from, int threads,
                 FunctionRef<void(const tensor_view&, const tensor_view&)> body) {
  const int64_t wanted = TasksToShare(threads);
  const int axis = AxisToShare(to, wanted);
  const int64_t parts = std::min(wanted, to.shape[axis]);
  ParallelFor(parts, threads, [&](int64_t part, int /*worker*/) {
    body(Part(to, axis, part, parts), Part(from, axis, part, parts));
  });
}

}  // namespace gbt
