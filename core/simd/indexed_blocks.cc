#include "core/simd/indexed_blocks.h"

#include "core/simd/dispatch.h"

#include <algorithm>
#include <cstdlib>

#include "core/simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/indexed_blocks.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "core/simd/update-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {
namespace {

// A smaller table is likely to be in cache.
constexpr int64_t kTableBytesToPrefetch = int64_t{1} << 20;
// Prefetching runs about so many bytes ahead, but at most so many rows.
constexpr int64_t kBytesAhead = 4096;
constexpr int64_t kMostRowsAhead = 16;
// A long row is moved in stretches, each beside a prefetch of the same stretch of a later row.
constexpr int64_t kStretchBytes = 512;

template <class Way>
constexpr bool kTakesStretches = false;
template <class Operation>
constexpr bool kTakesStretches<ManyPieces<Operation, true>> = true;

using Kernel = void (*)(const IndexedRows& rows, int64_t block, std::byte* out,
                        const std::byte* in);

template <class Way, bool kGathers>
class BlockMover {
 public:
  static void Run(const IndexedRows& rows, int64_t block, std::byte* out, const std::byte* in) {
    const BlockMover mover(rows, block, out, in);
    const bool large = (rows.end_row - 1) * std::abs(rows.table_step) >= kTableBytesToPrefetch;
    if constexpr (constexpr int64_t kSize = Way::kFixedBytes; kSize > 0 && kSize <= 32) {
      // With constant steps, an element takes half the instructions. For a gather or a single
      // word, the CPU then looks far enough ahead to need no prefetching.
      if ((kGathers || kSize <= 8 || !large) && rows.first_row == 0 && rows.table_step == kSize &&
          rows.list_step == kSize) {
        return BlockMover({rows.indices, 0, rows.end_row, kSize, kSize}, kSize, out, in)
            .MoveFrom(0);
      }
    }
    mover.MoveFrom(large ? mover.MoveAndPrefetch() : 0);
  }

 private:
  HWY_INLINE BlockMover(const IndexedRows& rows, int64_t block, std::byte* out, const std::byte* in)
      : rows_(rows), block_(block), out_(out), in_(in) {}

  HWY_INLINE bool Serves(int64_t index) const {
    const uint64_t first = rows_.first_row;
    return index - first < rows_.end_row - first;
  }

  // Moves `bytes` of a row, from its byte `first` on.
  HWY_INLINE void Move(int64_t i, int64_t first, int64_t bytes) const {
    const int64_t index = rows_.indices[i];
    if (HWY_UNLIKELY(!Serves(index))) return;
    const int64_t in_table = index * rows_.table_step + first;
    const int64_t in_list = i * rows_.list_step + first;
    Way::Run(out_ + (kGathers ? in_list : in_table), in_ + (kGathers ? in_table : in_list), bytes);
  }

  HWY_INLINE void MoveFrom(int64_t i) const {
    const int64_t count = std::ssize(rows_.indices);
    if constexpr (Way::kFixedBytes != 0) {
      for (; i + 4 <= count; i += 4) {
#pragma GCC unroll 4
        for (int64_t j = 0; j < 4; ++j) Move(i + j, 0, block_);
      }
    }
#pragma GCC unroll 1
    for (; i < count; ++i) Move(i, 0, block_);
  }

  HWY_INLINE void Prefetch(int64_t index, int64_t first, int64_t bytes) const {
    if (HWY_UNLIKELY(!Serves(index))) return;
    PrefetchBytes((kGathers ? in_ : out_) + index * rows_.table_step + first, bytes);
  }

  // Returns how many it has moved, which is all but the last few.
  HWY_INLINE int64_t MoveAndPrefetch() const {
    const int64_t block = Way::kFixedBytes != 0 ? Way::kFixedBytes : block_;
    const int64_t ahead = std::clamp<int64_t>(kBytesAhead / block, 1, kMostRowsAhead);
    int64_t i = 0;
    for (; i + ahead < std::ssize(rows_.indices); ++i) {
      const int64_t later = rows_.indices[i + ahead];
      int64_t first = 0;
      for (; kTakesStretches<Way> && first + 2 * kStretchBytes <= block; first += kStretchBytes) {
        Prefetch(later, first, kStretchBytes);
        Move(i, first, kStretchBytes);
      }
      Prefetch(later, first, std::min(block - first, 2 * kStretchBytes));
      Move(i, first, block - first);
    }
    return i;
  }

  IndexedRows rows_;
  int64_t block_;
  std::byte* out_;
  const std::byte* in_;
};

Kernel GatherKernel(int64_t block) {
  return WithWay<Replace>(block,
                          []<class Way>(Way) -> Kernel { return BlockMover<Way, true>::Run; });
}

Kernel ScatterKernel(int64_t block, Update update) {
  return WithOperation(update, [&]<class Operation>(Operation) {
    return WithWay<Operation>(block,
                              []<class Way>(Way) -> Kernel { return BlockMover<Way, false>::Run; });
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
