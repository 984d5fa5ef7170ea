// What the passes so far have found out about one feature: either its boundaries, or its cells,
// among which some are open, which the next pass must divide.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/exact/cell_counter.h"
#include "core/exact/choice.h"
#include "core/exact/selector.h"
#include "gbtkit/quantile.h"

namespace gbt::exact {

// It never changes, so copies of a state share it.
class Plan {
 public:
  // After the first pass, `previous` is null. Nothing if the counts do not add up to its open
  // cells.
  static std::shared_ptr<const Plan> Next(const Plan* previous, CountedCells counts,
                                          const FeatureRequest& request);

  bool is_final() const { return open_.empty(); }

  // Of a final plan. It has no shares if it was saved in format 1.
  const Cut& cut() const { return cut_; }

  // For the next pass.
  CellLimit LimitFor(const FeatureRequest& request) const;

  // For the open cells.
  const Selector& selector() const { return *selector_; }

  // Whether the next pass could have counted these.
  bool Allows(const CountedCells& counts) const;

  bool operator==(const Plan& other) const;

  void Save(Writer& writer) const;
  static std::shared_ptr<const Plan> Load(Reader& reader, const FeatureRequest& request,
                                          const ExactTotal& total);

 private:
  int64_t OpenStart(int64_t cell) const { return CellStart(cells_.greatest(cell), shift_); }

  // Makes the selector.
  void Index(Domain domain);

  Cells cells_;
  int shift_ = 0;              // Of the open cells.
  std::vector<int64_t> open_;  // Increasing indices of cells_.
  Cut cut_;
  std::unique_ptr<const Selector> selector_;
};

}  // namespace gbt::exact
