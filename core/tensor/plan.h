// The slice planner: from two views of one shape to the nested loops that kernels run.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/base/function_ref.h"
#include "core/base/parallel.h"
#include "core/simd/loop_nest.h"
#include "core/tensor/dtype.h"
#include "gbtkit/tensor.h"

namespace gbt {

static_assert(simd::LoopNest::kMaxDepth > TENSOR_MAX_RANK);

// With fewer blocks, reordering the loops takes longer than it could save.
inline constexpr int64_t kBlocksToReorder = 16;
// With fewer, preparing a vector kernel takes longer than taking them one by one.
inline constexpr int64_t kFewBlocks = 64;

// Fills `nest` with a loop for each axis. The last axes, as far as both sides are contiguous along
// them, become one block of bytes instead. Returns the number of blocks.
inline int64_t Describe(const tensor_view& to, const tensor_view& from, simd::LoopNest& nest) {
  const int64_t size = SizeOf(to.dtype);
  int64_t block = size;
  int64_t blocks = 1;
  int depth = 0;
  for (int axis = to.rank - 1; axis >= 0; --axis) {
    const int64_t count = to.shape[axis];
    if (count == 0) return 0;
    if (count == 1) continue;
    const simd::Loop loop = {count, to.strides[axis] * size, from.strides[axis] * size};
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
int64_t Simplify(simd::LoopNest& nest);

// The loop that reads most nearly in order of address.
int FinestInSource(const simd::LoopNest& nest);

// Whether the innermost loop writes contiguous blocks, of at most `widest` bytes, that tile a
// vector.
inline bool WritesLanes(const simd::LoopNest& nest, int64_t widest) {
  const int64_t size = nest.block;
  return size <= widest && (size & (size - 1)) == 0 && nest[0].out_step == size;
}

// Whether the innermost loop repeats one such block over a cache line or more.
inline bool IsFill(const simd::LoopNest& nest) {
  return WritesLanes(nest, 16) && nest[0].in_step == 0 &&
         nest[0].count * nest.block >= simd::kCacheLine;
}

// Gives a simplified nest to a kernel that takes a block at a time, with its loops reordered and
// tiled to suit the cache.
void RunTiled(simd::LoopNest& nest, FunctionRef<void(const simd::LoopNest&)> kernel);

// The threads to write so many bytes with, of at most `max_threads` (0 for no limit).
inline int ThreadsToWrite(int64_t bytes, int max_threads) {
  constexpr int64_t kBytesPerThread = int64_t{1} << 20;  // Less is not worth waking one for.
  return bytes < 2 * kBytesPerThread ? 1 : ThreadsFor(bytes / kBytesPerThread, max_threads);
}

// Where one of `parts` even stretches of `count` things begins.
constexpr int64_t PartBegin(int64_t count, int64_t part, int64_t parts) {
  return part * (count / parts) + std::min(part, count % parts);
}

// Cuts both views alike along one axis, and runs `body` for each pair of parts, on threads.
void ForEachPart(const tensor_view& to, const tensor_view& from, int threads,
                 FunctionRef<void(const tensor_view& to, const tensor_view& from)> body);

}  // namespace gbt
