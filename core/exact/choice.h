// The decision after a pass: whether a feature's cells are fine enough to cut, and if not, which to
// divide. docs/exact.md gives the reasons.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/exact/cells.h"
#include "gbtkit/quantile.h"

namespace gbt::exact {

// Balanced mode divides the cells that weigh more than one part in this many of a bucket.
inline constexpr int64_t kCellsPerBucket = 16;

enum class Fate : uint8_t {
  kKept,
  kJoined,  // To the cell before it, as nothing will need to tell them apart.
  kOpen,
};

struct Choice {
  std::vector<Fate> fates;          // One for each cell, or none if no cell is open.
  std::vector<int64_t> boundaries;  // Where no cell is open.
};

// `allowed` is kOpen for the cells that may be opened, and otherwise kKept.
Choice Choose(const Cells& cells, std::span<const Fate> allowed, gbt_cut_mode mode,
              int64_t buckets);

}  // namespace gbt::exact
