// Whole vectors of a few columns are transposed within their 128-bit groups, which leaves a piece
// of a row in each group. With fewer columns than fill a group it holds several rows, which a
// shuffle puts in order. They are stored one by one, or together where no gap lies between them.
#include "core/simd/columns_to_rows.h"

#include "core/simd/dispatch.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "core/base/checked.h"
#include "core/simd/copy_blocks.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/columns_to_rows.cc"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "core/simd/transpose_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

// Rows that are more than a cache line apart are prefetched this many ahead.
constexpr int64_t kRowsAhead = 32;

struct Plan {
  int64_t size;  // Of an element.
  Loop rows;     // Only those that vectors can store.
  Loop columns;
  int64_t rows_per_piece;
  GroupTable by_row;
};

// Takes kWays columns at a time, and stores kPiece bytes at a time.
template <size_t kWays, size_t kPiece>
HWY_NOINLINE void CopyPlane(const Plan& plan, std::byte* out, const std::byte* in) {
  const int64_t size = plan.size;
  const Loop rows = plan.rows;
  const Loop columns = plan.columns;
  const int64_t piece_step = plan.rows_per_piece * rows.out_step;
  const int64_t step_rows = HWY_MAX_BYTES / size;
  const int64_t ways = std::min<int64_t>(kWays, columns.count);
  const auto by_row = hn::LoadDup128(Bytes(), plan.by_row.data());
  // A group that holds one row has it in order already.
  const bool shuffles = int64_t{kWays} * size < kGroupBytes;

  for (int64_t next_row = 0; next_row < rows.count; next_row += step_rows) {
    // The last step in each direction overlaps the one before it.
    const int64_t row = std::min(next_row, rows.count - step_rows);
    if (std::abs(rows.out_step) > kCacheLine) {
      const int64_t end = std::min(row + kRowsAhead + step_rows, rows.count);
      for (int64_t i = row + kRowsAhead; i < end; ++i) hwy::Prefetch(out + i * rows.out_step);
    }
    for (int64_t next_column = 0; next_column < columns.count; next_column += kWays) {
      const int64_t column = std::min(next_column, columns.count - ways);
      const std::byte* const from = in + column * columns.in_step + row * size;
      std::array<hn::Vec<Bytes>, kWays> vectors;
#pragma GCC unroll 16
      for (int64_t i = 0; i < int64_t{kWays}; ++i) {
        const std::byte* const source = from + std::min(i, ways - 1) * columns.in_step;
        vectors[i] = hn::LoadU(Bytes(), reinterpret_cast<const uint8_t*>(source));
      }
      TransposeLanes(vectors);
      HWY_ALIGN std::array<std::array<uint8_t, HWY_MAX_BYTES>, kWays> pieces;
#pragma GCC unroll 16
      for (size_t i = 0; i < kWays; ++i) {
        if (shuffles) vectors[i] = hn::TableLookupBytes(vectors[i], by_row);
        hn::Store(vectors[i], Bytes(), pieces[i].data());
      }

      std::byte* const to = out + row * rows.out_step + column * size;
      int64_t offset = 0;
      for (int64_t group = 0; group < HWY_MAX_BYTES; group += kGroupBytes) {
#pragma GCC unroll 16
        for (size_t i = 0; i < kWays; ++i) {
#pragma GCC unroll 8
          for (size_t byte = 0; byte < kGroupBytes; byte += kPiece, offset += piece_step) {
            std::memcpy(to + offset, &pieces[i][group + byte], kPiece);
          }
        }
      }
    }
  }
}

// The instance for a number of ways and a piece, which is at least one byte for each.
template <size_t kWays = 2, size_t kPiece = kWays>
auto* PlaneCopier(size_t ways, size_t piece) {
  if constexpr (kWays < kGroupBytes) {
    if (ways > kWays) return PlaneCopier<2 * kWays>(ways, piece);
  }
  if constexpr (kPiece < kGroupBytes) {
    if (piece > kPiece) return PlaneCopier<kWays, 2 * kPiece>(ways, piece);
  }
  return CopyPlane<kWays, kPiece>;
}

// Returns the number of rows that it has done.
int64_t TransposeColumns(const LoopNest& nest) {
  const int64_t size = nest.block;
  Plan plan = {size, nest[0], nest[1], 1, {}};
  const int64_t row_bytes = plan.columns.count * size;
  if (size <= 0 || row_bytes <= 0) std::unreachable();
  const bool dense = row_bytes < kGroupBytes && plan.rows.out_step == row_bytes;
  const auto width = static_cast<size_t>(std::min(plan.columns.count, kGroupBytes / size));
  const auto ways = static_cast<int64_t>(dense ? std::bit_ceil(width) : std::bit_floor(width));
  const int64_t rows_per_group = kGroupBytes >> std::countr_zero<uint64_t>(ways * size);
  if (dense) {
    // A store runs on into the next rows, which rules out the last few.
    plan.rows_per_piece = rows_per_group;
    plan.rows.count -= DivideRoundingUp(kGroupBytes, row_bytes) - rows_per_group;
  }
  if (plan.rows.count * size < HWY_MAX_BYTES) return 0;

  for (int64_t row = 0, i = 0; rows_per_group > 1 && row < rows_per_group; ++row) {
    for (int64_t column = 0; column < std::min(ways, plan.columns.count); ++column) {
      for (int64_t byte = 0; byte < size; ++byte) {
        plan.by_row[i++] = static_cast<uint8_t>((column * rows_per_group + row) * size + byte);
      }
    }
  }
  const auto copy_plane = PlaneCopier(ways, dense ? kGroupBytes : ways * size);
  nest.ForEachOutside(2, [&](std::byte* out, const std::byte* in) { copy_plane(plan, out, in); });
  return plan.rows.count;
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

void ColumnsToRows(LoopNest& nest) { CopyRemainder(nest, GBT_DISPATCH(TransposeColumns)(nest)); }

}  // namespace gbt::simd
#endif
