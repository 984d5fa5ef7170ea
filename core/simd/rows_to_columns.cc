// Each 128-bit group of a vector is loaded from a row of its own, so that transposing within groups
// leaves whole vectors of one column. Where rows lie so close that a group holds several, a shuffle
// first brings each column's elements together, and they travel as one wider lane.
#include "core/simd/rows_to_columns.h"

#include "core/simd/dispatch.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/base/checked.h"
#include "core/simd/copy_blocks.h"
#include "core/simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/rows_to_columns.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/simd/transpose_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

// A wide matrix is taken in panels, so that few columns are being written at a time.
constexpr int64_t kPanelBytes = 512;
// How far prefetching runs ahead: the more of these two.
constexpr int64_t kRowsAhead = 64;
constexpr int64_t kBytesAhead = 8192;

struct Plan {
  int64_t size;  // Of an element.
  Loop rows;     // Only those that vectors can load.
  Loop columns;
  int64_t rows_per_group;
  GroupTable by_column;
};

template <class D>
HWY_INLINE hn::Vec<D> LoadGroups(D d, const std::byte* first, int64_t step) {
  if constexpr (D().MaxBytes() == kGroupBytes) {
    return hn::LoadU(d, reinterpret_cast<const uint8_t*>(first));
  } else {
    const hn::Half<D> half;
    const std::byte* const upper =
        first + step * static_cast<int64_t>(half.MaxBytes() / kGroupBytes);
    return hn::Combine(d, LoadGroups(half, upper, step), LoadGroups(half, first, step));
  }
}

// Columns `begin` up to `end`, in tiles of rows that fill whole cache lines of each column.
template <size_t kWays, bool kPacked>
HWY_NOINLINE void CopyPanel(const Plan& plan, int64_t begin, int64_t end, std::byte* out,
                            const std::byte* in) {
  const int64_t size = plan.size;
  const Loop rows = plan.rows;
  const Loop columns = plan.columns;
  const int64_t group_step = plan.rows_per_group * rows.in_step;
  const int64_t step_rows = kGroups * kWays * plan.rows_per_group;
  // Each column gets more lines at a visit where many compete for pages and cache sets, and where
  // rows are so short that a tile would be mostly overhead.
  const bool tall = (end - begin) * size > 2 * kCacheLine || std::abs(rows.in_step) <= kGroupBytes;
  const int64_t tile_rows = (tall ? 4 : 1) * kCacheLine / size;
  const int64_t ahead =
      std::max(kRowsAhead, kBytesAhead / std::max<int64_t>(std::abs(rows.in_step), 1));
  const int64_t ways = std::min<int64_t>(kWays, columns.count);
  const auto by_column = hn::LoadDup128(Bytes(), plan.by_column.data());

  for (int64_t tile = 0; tile < rows.count; tile += tile_rows) {
    const int64_t tile_end = std::min(tile + tile_rows, rows.count);
    // Tiles are read out of order, which the hardware prefetcher follows poorly.
    PrefetchRows(in + begin * size, rows.in_step, tile + ahead,
                 std::min(tile_end + ahead, rows.count), (end - begin) * size);
    for (int64_t next_column = begin; next_column < end; next_column += kWays) {
      // The last step in each direction overlaps the one before it.
      const int64_t column = std::min(next_column, columns.count - ways);
      for (int64_t next_row = tile; next_row < tile_end; next_row += step_rows) {
        const int64_t row = std::min(next_row, rows.count - step_rows);
        const std::byte* const from = in + row * rows.in_step + column * size;
        std::byte* const to = out + column * columns.out_step + row * size;
        std::array<hn::Vec<Bytes>, kWays> vectors;
#pragma GCC unroll 16
        for (int64_t i = 0; i < int64_t{kWays}; ++i) {
          vectors[i] = LoadGroups(Bytes(), from + i * group_step, int64_t{kWays} * group_step);
          if constexpr (kPacked) vectors[i] = hn::TableLookupBytes(vectors[i], by_column);
        }
        TransposeLanes(vectors);
#pragma GCC unroll 16
        for (int64_t i = 0; i < int64_t{kWays}; ++i) {
          if (i == ways) break;
          hn::StoreU(vectors[i], Bytes(), reinterpret_cast<uint8_t*>(to + i * columns.out_step));
        }
      }
    }
  }
}

auto* PanelCopier(int64_t ways, bool packed) {
  if (ways == 2) return packed ? CopyPanel<2, true> : CopyPanel<2, false>;
  if (ways == 4) return packed ? CopyPanel<4, true> : CopyPanel<4, false>;
  if (ways == 8) return packed ? CopyPanel<8, true> : CopyPanel<8, false>;
  return CopyPanel<16, false>;
}

// Returns the number of rows that it has done.
int64_t TransposeRows(const LoopNest& nest) {
  const int64_t size = nest.block;
  Plan plan = {size, nest[0], nest[1], 1, {}};
  const int64_t stride = plan.rows.in_step;
  const int64_t row_bytes = plan.columns.count * size;
  int64_t ways = kGroupBytes / size;
  if (row_bytes < kGroupBytes) {
    // A load runs on towards the next row, which rules out the last few.
    if (stride <= 0) return 0;
    while (ways / 2 >= plan.columns.count &&
           (2 * plan.rows_per_group - 1) * stride + row_bytes <= kGroupBytes) {
      ways /= 2;
      plan.rows_per_group *= 2;
    }
    plan.rows.count -= DivideRoundingUp(kGroupBytes - row_bytes, stride) + 1 - plan.rows_per_group;
  }
  if (plan.rows.count * size < HWY_MAX_BYTES) return 0;

  const bool packed = plan.rows_per_group > 1;
  for (int64_t column = 0, i = 0; packed && column < plan.columns.count; ++column) {
    for (int64_t row = 0; row < plan.rows_per_group; ++row) {
      for (int64_t byte = 0; byte < size; ++byte) {
        plan.by_column[i++] = static_cast<uint8_t>(row * stride + column * size + byte);
      }
    }
  }
  const auto copy_panel = PanelCopier(ways, packed);
  const int64_t panel = kPanelBytes / size;
  nest.ForEachOutside(2, [&](std::byte* out, const std::byte* in) {
    for (int64_t column = 0; column < plan.columns.count; column += panel) {
      copy_panel(plan, column, std::min(column + panel, plan.columns.count), out, in);
    }
  });
  return plan.rows.count;
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

void RowsToColumns(LoopNest& nest) { CopyRemainder(nest, GBT_DISPATCH(TransposeRows)(nest)); }

}  // namespace gbt::simd
#endif
