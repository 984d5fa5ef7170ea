// The decision after a pass: whether a feature's cells are fine enough to cut, and if not, which to
// divide. docs/exact.md gives the reasons.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/cuts/cuts.h"
#include "core/exact/cells.h"
#include "gbtkit/quantile.h"

namespace gbt::exact {

// Balanced mode divides the cells that weigh more than one part in this many of a bucket.
inline constexpr int64_t kCellsPerBucket = 16;

// What a flush asks of one feature.
struct FeatureRequest {
  gbt_cut_mode mode;
  int64_t buckets;
  int64_t features;  // In the resource.
  Domain domain;     // Of its cells and boundaries.
  bool midway;       // As in BalancedCut.
  CutRules rules;

  // A fit that format 1 began knows no cell's least key, and plans its passes as 0.1 did.
  bool lacks_least_keys;
};

enum class CellAction : uint8_t {
  kKeep,
  kJoin,  // To the cell before it, as nothing will need to tell them apart.
  kOpen,  // For the next pass to divide.
};

struct Choice {
  std::vector<CellAction> actions;  // One for each cell, or none if no cell is open.
  Cut cut;                          // Where no cell is open.
};

// `allowed` is kOpen for the cells that may be opened, and otherwise kKeep.
Choice Choose(const Cells& cells, std::span<const CellAction> allowed,
              const FeatureRequest& request);

}  // namespace gbt::exact
