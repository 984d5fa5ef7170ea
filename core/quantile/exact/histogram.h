// Cells that a key indexes directly, which is how the first pass counts without sorting. Values
// crowd into a small part of the key range, so cells come in pages that are made on first use.
#pragma once

#include <cstdint>
#include <vector>

#include "core/quantile/exact/cells.h"

namespace gbt::exact {

class Histogram {
 public:
  static constexpr int kPageBits = 7;
  static constexpr int64_t kMaxPages = 256;
  static constexpr int64_t kMaxSpan = 1 << 14;  // In pages, from the first to the last.

  // Any keys at all fit at this shift.
  static constexpr int kMaxShift = 64 - kPageBits - 8;

  // Whether cells with these extreme keys, in this many pages, are within the limits.
  static bool Fits(int64_t first_key, int64_t last_key, int64_t pages, int shift);

  // There is at least one cell, and they fit.
  Histogram(const Cells& cells, int shift);

  // Counts rows from `first` on, up to one that it has no room for, and returns where it stopped.
  template <class Key>
  int64_t Count(RankedRows<Key> rows, int64_t first);

  Cells ToCells() const;

 private:
  static constexpr int64_t kPageSize = 1 << kPageBits;

  // The page's number plus one, or zero if there is no room for it.
  int64_t PageFor(int64_t key);

  template <class Key, class AddRow>
  int64_t Count(RankedRows<Key> rows, int64_t first, int64_t stride, const AddRow& add_row);

  Scale scale_;
  int shift_;
  int64_t origin_;                   // Where the directory starts, in pages.
  std::vector<uint16_t> directory_;  // What PageFor gives, for the pages that are made.
  std::vector<Word> words_;          // Each cell's largest key, and then its weight.
};

}  // namespace gbt::exact
