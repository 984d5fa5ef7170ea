#include "core/tensor/copy.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/simd/columns_to_rows.h"
#include "core/simd/copy_blocks.h"
#include "core/simd/copy_shuffled.h"
#include "core/simd/fill.h"
#include "core/simd/rows_to_columns.h"
#include "core/tensor/plan.h"

namespace gbt {
namespace {

using simd::kCacheLine;
using simd::LoopNest;

// Whether each side is contiguous along a loop of its own.
bool IsTransposition(const LoopNest& nest, int finest) {
  return finest > 0 && WritesLanes(nest, 8) && std::abs(nest[finest].in_step) == nest.block &&
         std::max(nest[0].count, nest[finest].count) * nest.block >= kCacheLine;
}

void Transpose(LoopNest& nest, int finest) {
  if (finest > 1) std::swap(nest.loops[1], nest.loops[finest]);
  if (nest[1].in_step < 0) nest.Reverse(1);
  if (nest[0].count >= std::min(nest[1].count, kCacheLine)) return simd::RowsToColumns(nest);
  std::swap(nest.loops[0], nest.loops[1]);
  simd::ColumnsToRows(nest);
}

}  // namespace

[[gnu::noinline]] void CopyNest(LoopNest& nest) {
  const int64_t blocks = Simplify(nest);
  if (blocks < kFewBlocks || nest.block > kCacheLine) return simd::CopyBlocks(nest);
  if (IsFill(nest)) return simd::Fill(nest);
  const int finest = FinestInSource(nest);
  if (IsTransposition(nest, finest)) return Transpose(nest, finest);
  if (simd::TryCopyShuffled(nest)) return;
  RunTiled(nest, [](const LoopNest& tiled) { simd::CopyBlocks(tiled); });
}

void CopyElements(const tensor_view& to, const tensor_view& from, int max_threads) {
  LoopNest nest;
  const int64_t blocks = Describe(to, from, nest);
  if (blocks == 0) return;
  if (const int threads = ThreadsToWrite(blocks * nest.block, max_threads); threads > 1) {
    return ForEachPart(to, from, threads, [](const tensor_view& out, const tensor_view& in) {
      CopyElements(out, in);
    });
  }
  if (blocks < kBlocksToReorder) return simd::CopyBlocks(nest);
  CopyNest(nest);
}

}  // namespace gbt
