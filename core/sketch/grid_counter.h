// Adds a block of rows to a summary with no search and no sort. The rows are tallied in the cells
// of a grid that is several times finer than the summary. A cell between two entries joins a gap.
// The cell that an entry lies in may have rows on either side of it, and so becomes its slack.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/base/scratch.h"
#include "core/schema/domain.h"
#include "core/simd/grid.h"
#include "core/sketch/row_selector.h"
#include "core/sketch/summary.h"

namespace gbt {

template <class Key>
struct GridResult {
  std::span<const Entry> entries;
  RankedRows<Key> others;  // The rows of cells that were too heavy, which are not in the entries.
  int64_t cells;
};

// Owns the memory of its result, which lasts until the next call.
class GridCounter {
 public:
  // `weight` is that of the rows. There is no result if they are too unevenly spread, or if the
  // summary has too little room.
  template <class Key>
  std::optional<GridResult<Key>> Add(const Summary& summary, RankedRows<Key> rows, double weight,
                                     Domain domain, Pruning pruning);

 private:
  template <class Key, class Sum>
  class Block;

  Summary entries_;
  Scratch entry_keys_;
  Scratch entry_cells_;
  Scratch cell_of_row_;
  Scratch row_of_cell_;
  Scratch sums_;
  Scratch is_heavy_;
  Scratch result_;
  RowSelector selector_;
};

}  // namespace gbt
