// The two things that a stream does with a block of rows: count them against its entries, and sort
// those that need entries of their own.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/base/scratch.h"
#include "core/sketch/row_selector.h"
#include "core/sketch/summary.h"
#include "core/table/ranked_rows.h"

namespace gbt {

// The weight of a block's rows by where they fall among a summary's entries.
struct BlockCounts {
  std::span<double> in_gap;  // Strictly between entries i - 1 and i; the last is past the maximum.
  std::span<double> on_key;
};

// Owns the memory of its results, which last until the next call of the same function.
class BlockCounter {
 public:
  template <class Key>
  BlockCounts Count(const Summary& summary, RankedRows<Key> rows);

  // Those of the rows that were last counted that fall in these gaps, numbered as in a BlockCounts.
  template <class Key>
  RankedRows<Key> Select(std::span<const int32_t> gaps, RankedRows<Key> rows);

  template <class Key>
  DistinctKeys Sort(RankedRows<Key> rows);

 private:
  std::optional<DistinctKeys> SortNarrowed(RankedRows<int64_t> rows);

  Scratch tree_;
  Scratch index_;
  Scratch cells_;
  Scratch counts_;
  Scratch positions_;  // Counted from first_entry_, gap i is position 2i and entry i is 2i + 1.
  int64_t first_entry_ = 0;
  int64_t last_position_ = 0;
  Scratch is_selected_;
  RowSelector selector_;
  Scratch narrow_keys_;
  Scratch sorted_;
  Scratch distinct_keys_;
  Scratch distinct_weights_;
};

}  // namespace gbt
