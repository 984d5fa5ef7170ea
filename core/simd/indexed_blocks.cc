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
// Prefetching runs about so many bytes ahead, but at most so many rows, or so many single words.
constexpr int64_t kBytesAhead = 4096;
constexpr int64_t kMostRowsAhead = 16;
constexpr int64_t kWordsAhead = 32;

// The most of a row to prefetch at once. A tight limit saves a short row the loop.
template <class Way>
constexpr int64_t kMostBytesAtOnce = 1024;
template <class Operation, int64_t kBytes>
constexpr int64_t kMostBytesAtOnce<TwoPieces<Operation, kBytes>> = 2 * kBytes;

// A long row is prefetched a line at a time, as all at once would stall the work on the current
// one.
template <class Way>
constexpr bool kPrefetchesAsItGoes = false;
template <class Operation>
constexpr bool kPrefetchesAsItGoes<ManyPieces<Operation, true>> = true;

using Kernel = void (*)(const IndexedRows& rows, int64_t block, std::byte* out,
                        const std::byte* in);

template <class Way, bool kGathers, class Index>
class BlockMover {
 public:
  static void Run(const IndexedRows& rows, int64_t block, std::byte* out, const std::byte* in) {
    const bool large = (rows.end_row - 1) * std::abs(rows.table_step) >= kTableBytesToPrefetch;
    if constexpr (constexpr int64_t kSize = Way::kFixedBytes; kSize > 0 && kSize <= 32) {
      // With constant steps, an element takes half the instructions. A gather of more than a word
      // then runs faster without prefetching.
      if (rows.first_row == 0 && rows.table_step == kSize && rows.list_step == kSize) {
        const BlockMover mover({rows.indices, 0, rows.end_row, kSize, kSize}, kSize, out, in);
        const bool prefetches = large && (kIsWord || !kGathers);
        return mover.MoveFrom<4>(prefetches ? mover.MoveAndPrefetch() : 0);
      }
    }
    const BlockMover mover(rows, block, out, in);
    mover.MoveFrom<1>(large ? mover.MoveAndPrefetch() : 0);
  }

 private:
  static constexpr bool kIsWord = Way::kFixedBytes != 0 && Way::kFixedBytes <= 8;

  HWY_INLINE BlockMover(const IndexedRows& rows, int64_t block, std::byte* out, const std::byte* in)
      : rows_(rows), block_(block), out_(out), in_(in) {}

  HWY_INLINE int64_t IndexAt(int64_t i) const {
    return static_cast<const Index*>(rows_.indices.data)[i];
  }

  HWY_INLINE bool Serves(int64_t index) const {
    const uint64_t first = rows_.first_row;
    return index - first < rows_.end_row - first;
  }

  HWY_INLINE void Move(int64_t i, const auto&... prefetch) const {
    const int64_t index = IndexAt(i);
    if (HWY_UNLIKELY(!Serves(index))) return;
    const int64_t in_table = index * rows_.table_step;
    const int64_t in_list = i * rows_.list_step;
    Way::Run(out_ + (kGathers ? in_list : in_table), in_ + (kGathers ? in_table : in_list), block_,
             prefetch...);
  }

  template <int64_t kAtOnce>
  HWY_INLINE void MoveFrom(int64_t i) const {
    const int64_t count = rows_.indices.size;
    for (; kAtOnce > 1 && i + kAtOnce <= count; i += kAtOnce) {
#pragma GCC unroll 4
      for (int64_t j = 0; j < kAtOnce; ++j) Move(i + j);
    }
#pragma GCC unroll 1
    for (; i < count; ++i) Move(i);
  }

  // Returns how many it has moved, which is all but the last few.
  HWY_INLINE int64_t MoveAndPrefetch() const {
    const int64_t block = Way::kFixedBytes != 0 ? Way::kFixedBytes : block_;
    const int64_t ahead =
        kIsWord ? kWordsAhead : std::clamp<int64_t>(kBytesAhead / block, 1, kMostRowsAhead);
    int64_t i = 0;
    for (; i + ahead < rows_.indices.size; ++i) {
      const int64_t index = IndexAt(i + ahead);
      if (HWY_LIKELY(Serves(index))) {
        const std::byte* const later = (kGathers ? in_ : out_) + index * rows_.table_step;
        if constexpr (kPrefetchesAsItGoes<Way>) {
          if (HWY_LIKELY(Serves(IndexAt(i)))) {
            Move(i, [later](int64_t at) { hwy::Prefetch(later + at); });
            continue;
          }
        }
        kIsWord ? hwy::Prefetch(later)
                : PrefetchBytes(later, std::min(block, kMostBytesAtOnce<Way>));
      }
      Move(i);
    }
    return i;
  }

  IndexedRows rows_;
  int64_t block_;
  std::byte* out_;
  const std::byte* in_;
};

template <class Operation, bool kGathers>
Kernel KernelFor(int64_t block, bool wide) {
  return WithWay<Operation>(block, [wide]<class Way>(Way) -> Kernel {
    return wide ? BlockMover<Way, kGathers, int64_t>::Run : BlockMover<Way, kGathers, int32_t>::Run;
  });
}

Kernel GatherKernel(int64_t block, bool wide) { return KernelFor<Replace, true>(block, wide); }

Kernel ScatterKernel(int64_t block, bool wide, Update update) {
  return WithOperation(
      update, [&]<class Operation>(Operation) { return KernelFor<Operation, false>(block, wide); });
}

}  // namespace
}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gbt::simd {

void GatherBlocks(const IndexedRows& rows, int64_t block, std::byte* list, const std::byte* table) {
  GBT_DISPATCH(GatherKernel)(block, rows.indices.wide)(rows, block, list, table);
}

void ScatterBlocks(const IndexedRows& rows, int64_t block, std::byte* table, const std::byte* list,
                   Update update) {
  GBT_DISPATCH(ScatterKernel)(block, rows.indices.wide, update)(rows, block, table, list);
}

}  // namespace gbt::simd
#endif
