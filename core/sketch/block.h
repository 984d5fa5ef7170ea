// The two things that a stream does with a block of rows: count them against its entries, and sort
// those that need entries of their own.
#pragma once

#include <cstdint>
#include <span>

#include "core/base/scratch.h"
#include "core/sketch/summary.h"
#include "core/table/ranked_rows.h"

namespace gbt {

// The weight of a block's rows by where they fall among a summary's entries.
struct BlockCounts {
  std::span<double> in_gap;  // Strictly between entries i - 1 and i; the last is past the maximum.
  std::span<double> on_key;
};

// Adjacent gaps, numbered as in a BlockCounts, with the entries between them.
struct Gaps {
  int64_t first;
  int64_t last;
};

// Owns the memory of its results, which last until the next call of the same function.
class BlockCounter {
 public:
  template <class Key>
  BlockCounts Count(const Summary& summary, RankedRows<Key> rows);

  // The rows that fall in these ranges, which are in increasing order.
  template <class Key>
  RankedRows<Key> Select(const Summary& summary, std::span<const Gaps> ranges,
                         RankedRows<Key> rows);

  template <class Key>
  DistinctKeys Sort(RankedRows<Key> rows);

 private:
  Scratch tree_;
  Scratch cells_;
  Scratch counts_;
  Scratch indices_;
  Scratch selected_keys_;
  Scratch selected_weights_;
  Scratch sorted_;
  Scratch distinct_keys_;
  Scratch distinct_weights_;
};

}  // namespace gbt
