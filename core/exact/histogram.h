// Cells that a key indexes directly, which is how the first pass counts many distinct values. Those
// crowd into a small part of the key range, so cells come in pages that are made on first use.
#pragma once

#include <cstdint>
#include <vector>

#include "core/exact/cell_table.h"

namespace gbt::exact {

class Histogram {
 public:
  static constexpr int kPageBits = simd::kPageBits;
  static constexpr int64_t kMaxPages = 256;
  static constexpr int64_t kMaxSlots = kMaxPages << kPageBits;
  static constexpr int64_t kMaxSpan = 1 << 14;  // In pages, from the first to the last.

  // At this shift, kMaxPages cover all the keys of the domain.
  static constexpr int MaxShift(Domain domain = Domain::kInt64) {
    return (domain == Domain::kFloat32 ? 32 : 64) - kPageBits - 8;
  }

  // Whether cells with these extreme keys, in this many pages, are within the limits.
  static bool Fits(int64_t first_key, int64_t last_key, int64_t pages, int shift);

  Histogram(CellTable::Form form, int shift) : shift_(shift), table_(form, kMaxSlots) {}

  int shift() const { return shift_; }
  const CellTable& table() const { return table_; }

  // As CellTable::Fill, for cells at its shift that fit.
  bool Fill(const Cells& cells) {
    return table_.Fill(cells, [&](int64_t i) { return SlotFor(cells.greatest(i)); });
  }

  // These two make the cells coarser when they run out of pages. They add nothing, and return
  // false, if that would lose distinct values that the pass may yet keep, or needs another form.
  template <class Key>
  bool Count(RankedRows<Key> rows);  // Up to kChunk of them.
  bool Add(const Histogram& other, SumScale scale);

  Cells ToCells(SumScale scale) const;

 private:
  static constexpr int32_t kPageSize = 1 << kPageBits;
  static constexpr int32_t kNoPage = -kPageSize;

  // Calls visit(key, slot) with the first of each, for every page in order.
  template <class Visit>
  void ForEachPage(const Visit& visit) const;

  // Makes the key's page if need be. Negative if there is no room for it.
  int32_t SlotFor(int64_t key);

  bool Coarsen(SumScale scale);

  int shift_;
  CellTable table_;
  int64_t first_page_ = INT64_MAX;  // As key >> (shift_ + kPageBits), like origin_.
  int64_t last_page_ = INT64_MIN;
  int64_t origin_ = 0;
  std::vector<int32_t> starts_ = {kNoPage};  // With origin_, a simd::Directory.
};

}  // namespace gbt::exact
