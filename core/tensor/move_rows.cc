#include "core/tensor/move_rows.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>

#include "core/simd/indexed_blocks.h"
#include "core/simd/update_blocks.h"
#include "core/tensor/copy.h"
#include "core/tensor/plan.h"
#include "core/tensor/update.h"
#include "core/tensor/view.h"

namespace gbt {
namespace {

using simd::kCacheLine;
using simd::LoopNest;
using simd::Update;

// A row of this many blocks is worth a call of its own, and a longer one is worth choosing a
// kernel.
constexpr int64_t kBlocksForOwnCall = 16;
constexpr int64_t kBlocksToChooseKernel = 128;
// Other rows are taken a block at a time, over so many indices that they all stay in cache.
constexpr int64_t kIndicesPerTile = 128;
// A band is a cache line of each row. That of so many rows fills half of a first-level cache.
constexpr int64_t kIndicesPerBand = 256;
// With this much of every row for each part, threads can share a call by columns.
constexpr int64_t kColumnBytes = 1024;
// Where threads share a scatter by rows, each reads all indices. Shorter rows do not repay that.
constexpr int64_t kRowBytesToShare = 128;

struct Range {
  int64_t begin;
  int64_t end;
};

// The first place along the first `axes` axes of a view.
tensor_view FirstRow(const tensor_view& view, int axes) {
  tensor_view row = {view.data, view.dtype, view.rank - axes, {}, {}};
  std::copy_n(view.shape + axes, row.rank, row.shape);
  std::copy_n(view.strides + axes, row.rank, row.strides);
  return row;
}

class RowMover {
 public:
  RowMover(const tensor_view& table, const Indices& indices, const tensor_view& list, bool gathers,
           Update update)
      : table_(table),
        indices_(indices),
        list_(list),
        gathers_(gathers),
        update_(update),
        table_step_(table.shape[0] > 1 ? table.strides[0] * SizeOf(table.dtype) : 0),
        outer_axes_(indices.rank()) {
    for (; outer_axes_ > 0; --outer_axes_) {
      const int64_t extent = list.shape[outer_axes_ - 1];
      if (extent == 1) continue;
      const int64_t step = list.strides[outer_axes_ - 1] * SizeOf(list.dtype);
      if (run_ == 1) list_step_ = step;
      if (step - list_step_ != list_step_ * (run_ - 1)) break;
      run_ *= extent;
    }
  }

  void Run(int max_threads) const {
    const tensor_view table_row = FirstRow(table_, 1);
    const tensor_view list_row = FirstRow(list_, indices_.rank());
    const tensor_view& to = gathers_ ? list_row : table_row;
    const tensor_view& from = gathers_ ? table_row : list_row;
    const Range positions = {0, indices_.list().size};
    const Range rows = {0, table_.shape[0]};
    const int64_t row_bytes = NumElements(to) * SizeOf(to.dtype);
    const int threads = gathers_ || row_bytes >= kRowBytesToShare
                            ? ThreadsToWrite(positions.end * row_bytes, max_threads)
                            : 1;
    if (threads == 1) return Move(to, from, positions, rows);
    if (row_bytes >= kColumnBytes * TasksToShare(threads)) {
      return ForEachPart(to, from, threads, [&](const tensor_view& out, const tensor_view& in) {
        Move(out, in, positions, rows);
      });
    }
    // No two threads write the same row, so repeated indices keep their order.
    const int64_t count = gathers_ ? positions.end : rows.end;
    const int64_t parts = std::min(count, gathers_ ? TasksToShare(threads) : threads);
    ParallelFor(parts, threads, [&](int64_t part, int /*worker*/) {
      const Range own = {PartBegin(count, part, parts), PartBegin(count, part + 1, parts)};
      Move(to, from, gathers_ ? own : positions, gathers_ ? rows : own);
    });
  }

 private:
  // Serves the indices at `positions` that point into `rows`. The views are of each side's first
  // row.
  void Move(const tensor_view& to, const tensor_view& from, Range positions, Range rows) const {
    LoopNest row;
    Describe(to, from, row);
    const int64_t blocks = Simplify(row);
    if (gathers_ && IsTransposed(row)) return GatherByBands(row, positions, rows);
    const bool one_by_one = blocks >= kBlocksForOwnCall && !IsBetterByColumns(row);
    ForEachRun(positions, rows, blocks > 1 ? kIndicesPerTile : indices_.list().size,
               [&](const simd::IndexedRows& run, int64_t offset) {
                 one_by_one ? MoveEachRow(row, blocks, run, offset)
                            : MoveEachBlock(row, run, offset);
               });
  }

  // Calls take(run, offset) for up to `most` indices at a time, whose rows in the list are evenly
  // spaced and start `offset` bytes in.
  template <class Take>
  void ForEachRun(Range positions, Range rows, int64_t most, const Take& take) const {
    for (int64_t position = positions.begin; position < positions.end;) {
      const int64_t runs = position / run_;
      const int64_t end = std::min({positions.end, (runs + 1) * run_, position + most});
      const simd::IndexedRows run = {indices_.list().Part(position, end), rows.begin, rows.end,
                                     table_step_, list_step_};
      take(run, RunOffset(runs) + (position - runs * run_) * list_step_);
      position = end;
    }
  }

  // Serves all indices for one band of columns before the next, so that less of the table must stay
  // in cache. Each column is gathered into a tile, which the copy kernels turn into rows.
  [[gnu::noinline]] void GatherByBands(const LoopNest& row, Range positions, Range rows) const {
    alignas(kCacheLine) std::array<std::byte, kIndicesPerBand * kCacheLine> tile;
    const int64_t block = row.block;
    for (int64_t first = 0; first < row[0].count; first += kCacheLine / block) {
      const int64_t columns = std::min(kCacheLine / block, row[0].count - first);
      ForEachRun(positions, rows, kIndicesPerBand, [&](simd::IndexedRows run, int64_t offset) {
        const int64_t count = run.indices.size;
        run.list_step = block;
        for (int64_t i = 0; i < columns; ++i) {
          simd::GatherBlocks(run, block, &tile[i * count * block],
                             row.in + (first + i) * row[0].in_step);
        }
        LoopNest turn = {row.out + offset + first * block, tile.data(), block, 0, {}};
        if (columns > 1) turn.loops[turn.depth++] = {columns, block, count * block};
        if (count > 1) turn.loops[turn.depth++] = {count, list_step_, block};
        CopyNest(turn);
      });
    }
  }

  void MoveEachBlock(const LoopNest& row, const simd::IndexedRows& run, int64_t offset) const {
    row.ForEachOutside(0, [&](std::byte* out, const std::byte* in) {
      if (gathers_) return simd::GatherBlocks(run, row.block, out + offset, in);
      simd::ScatterBlocks(run, row.block, out, in + offset, update_);
    });
  }

  void MoveEachRow(const LoopNest& row, int64_t blocks, const simd::IndexedRows& run,
                   int64_t offset) const {
    const bool fills = IsFill(row);
    LoopNest nest = row;
    for (int64_t i = 0; i < run.indices.size; ++i) {
      const int64_t index = run.indices[i];
      if (index < run.first_row || index >= run.end_row) continue;
      const int64_t in_table = index * table_step_;
      const int64_t in_list = offset + i * list_step_;
      nest.out = row.out + (gathers_ ? in_list : in_table);
      nest.in = row.in + (gathers_ ? in_table : in_list);
      if (fills) {
        simd::UpdateFromRepeated(nest, update_);
      } else if (blocks < kBlocksToChooseKernel) {
        simd::UpdateBlocks(nest, update_);
      } else {
        UpdateNest(nest, update_);
        nest = row;
      }
    }
  }

  // For a gather, whether the table is a column-major matrix and the list's rows are contiguous.
  bool IsTransposed(const LoopNest& row) const {
    return row.depth == 1 && WritesLanes(row, 16) &&
           std::abs(row[0].in_step) > std::abs(table_step_);
  }

  // Whether the table is column-major, or a row of the list would evict itself from the cache.
  bool IsBetterByColumns(const LoopNest& row) const {
    const int64_t in_table = gathers_ ? row[0].in_step : row[0].out_step;
    const int64_t in_list = gathers_ ? row[0].out_step : row[0].in_step;
    return std::abs(in_table) > std::abs(table_step_) || (in_list != 0 && in_list % 1024 == 0);
  }

  // From the list's first row to the start of a run, in bytes.
  int64_t RunOffset(int64_t run) const {
    int64_t offset = 0;
    for (int axis = outer_axes_ - 1; axis > 0; --axis) {
      offset += run % list_.shape[axis] * list_.strides[axis];
      run /= list_.shape[axis];
    }
    return outer_axes_ == 0 ? 0 : (offset + run * list_.strides[0]) * SizeOf(list_.dtype);
  }

  const tensor_view& table_;
  const Indices& indices_;
  const tensor_view& list_;
  bool gathers_;
  Update update_;
  int64_t table_step_;
  // The list's rows come in runs of `run_` that are evenly spaced. Its outer axes count the runs.
  int64_t list_step_ = 0;
  int64_t run_ = 1;
  int outer_axes_;
};

}  // namespace

void GatherRows(const tensor_view& table, const Indices& indices, const tensor_view& list,
                int max_threads) {
  RowMover(table, indices, list, true, Update::kReplace).Run(max_threads);
}

void ScatterRows(const tensor_view& table, const Indices& indices, const tensor_view& list,
                 Update update, int max_threads) {
  RowMover(table, indices, list, false, update).Run(max_threads);
}

}  // namespace gbt
