// What the passes so far have found out about one feature: either its boundaries, or its cells,
// among which some are open, which the next pass must divide.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "core/base/scratch.h"
#include "core/quantile/exact/tally.h"
#include "core/simd/search.h"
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

  // The rows that lie in open cells. Valid until the workspace is next used for this.
  template <class Key>
  RankedRows<Key> Select(RankedRows<Key> rows, Workspace& workspace) const;

  // Whether the next pass could have counted these.
  bool Allows(const Counts& counts) const;

  bool operator==(const Plan& other) const;

  void Save(Writer& writer) const;
  static std::shared_ptr<const Plan> Load(Reader& reader, Holders holders, Goal goal,
                                          const TotalWeight& total);

 private:
  int64_t OpenStart(int64_t cell) const { return CellStart(cells_.key(cell), shift_); }

  // Makes the search tree that Select uses.
  void Index(Domain domain);

  Cells cells_;
  int shift_ = 0;              // Of the open cells.
  std::vector<int64_t> open_;  // Increasing indices of cells_.
  std::vector<int64_t> boundaries_;

  Scratch edges_;
  std::tuple<simd::SearchTree<int32_t>, simd::SearchTree<int64_t>> trees_;
  int32_t inside_parity_ = 1;
};

}  // namespace gbt::exact
