#include "core/simd/indexed_blocks.h"

#include "core/simd/dispatch.h"

#include <algorithm>
#include <cstdlib>

#include "core/simd/loop_nest.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/indexed_blocks.cc"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "core/simd/update-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

// A smaller table is likely to be in cache.
constexpr int64_t kTableBytesToPrefetch = int64_t{1} << 20;
constexpr int64_t kRowsAhead = 16;
// The hardware follows the rest of a long row.
constexpr int64_t kPrefetchedBytes = 512;

using Kernel = void (*)(const IndexedRows& rows, int64_t block, std::byte* out,
                        const std::byte* in);

template <class Way, bool kGathers>
void MoveBlocks(const IndexedRows& rows, int64_t block, std::byte* out, const std::byte* in) {
  const int64_t* const indices = rows.indices.data();
  const int64_t count = std::ssize(rows.indices);
  const int64_t table_step = rows.table_step;
  const int64_t list_step = rows.list_step;
  const uint64_t first_row = rows.first_row;
  const uint64_t num_rows = rows.end_row - rows.first_row;
  const auto move = [&](int64_t i) HWY_ATTR {
    const int64_t index = indices[i];
    if (HWY_UNLIKELY(index - first_row >= num_rows)) return;
    Way::Run(out + (kGathers ? i * list_step : index * table_step),
             in + (kGathers ? index * table_step : i * list_step), block);
  };

  int64_t i = 0;
  if constexpr (Way::kUnrolls) {
    // The processor looks far enough ahead by itself.
#pragma GCC unroll 4
    for (; i < count; ++i) move(i);
  } else {
    const bool large = (rows.end_row - 1) * std::abs(table_step) >= kTableBytesToPrefetch;
    const int64_t prefetching = large ? count - kRowsAhead : 0;
    const int64_t bytes = std::min(block, kPrefetchedBytes);
    for (; i < count; ++i) {
      if (i < prefetching) {
        const int64_t index = indices[i + kRowsAhead];
        if (index - first_row < num_rows) {
          const std::byte* const row = (kGathers ? in : out) + index * table_step;
          for (int64_t at = 0; at < bytes; at += kCacheLine) hwy::Prefetch(row + at);
          hwy::Prefetch(row + bytes - 1);
        }
      }
      move(i);
    }
  }
}

Kernel GatherKernel(int64_t block) {
  return WithWay<Replace>(block, []<class Way>(Way) -> Kernel { return MoveBlocks<Way, true>; });
}

Kernel ScatterKernel(int64_t block, Update update) {
  return WithOperation(update, [&]<class Operation>(Operation) {
    return WithWay<Operation>(block,
                              []<class Way>(Way) -> Kernel { return MoveBlocks<Way, false>; });
  });
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

void GatherBlocks(const IndexedRows& rows, int64_t block, std::byte* list, const std::byte* table) {
  GBT_DISPATCH(GatherKernel)(block)(rows, block, list, table);
}

void ScatterBlocks(const IndexedRows& rows, int64_t block, std::byte* table, const std::byte* list,
                   Update update) {
  GBT_DISPATCH(ScatterKernel)(block, update)(rows, block, table, list);
}

}  // namespace gbt::simd
#endif
