// What the passes so far have found out about one feature: either its boundaries, or its cells,
// among which some are open, which the next pass must divide.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/exact/selector.h"
#include "core/exact/tally.h"
#include "gbtkit/quantile.h"

namespace gbt::exact {

// What a flush asks of one feature.
struct Goal {
  gbt_cut_mode mode;
  int64_t buckets;
  int64_t features;  // In the resource.
};

// It never changes, so copies of a state share it.
class Plan {
 public:
  // After the first pass, `previous` is null. Nothing if the counts do not add up to its open
  // cells.
  static std::shared_ptr<const Plan> Next(const Plan* previous, Counts counts, Goal goal,
                                          Domain domain);

  bool is_final() const { return open_.empty(); }

  // Of a final plan.
  std::span<const int64_t> boundaries() const { return boundaries_; }

  // For the next pass.
  Room RoomFor(Goal goal) const;

  // For the open cells.
  const Selector& selector() const { return *selector_; }

  // Whether the next pass could have counted these.
  bool Allows(const Counts& counts) const;

  bool operator==(const Plan& other) const;

  void Save(Writer& writer) const;
  static std::shared_ptr<const Plan> Load(Reader& reader, Holders holders, Goal goal,
                                          const TotalWeight& total);

 private:
  int64_t OpenStart(int64_t cell) const { return CellStart(cells_.key(cell), shift_); }

  // Makes the selector.
  void Index(Domain domain);

  Cells cells_;
  int shift_ = 0;              // Of the open cells.
  std::vector<int64_t> open_;  // Increasing indices of cells_.
  std::vector<int64_t> boundaries_;
  std::unique_ptr<const Selector> selector_;
};

}  // namespace gbt::exact
