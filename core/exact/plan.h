// What the passes so far have found out about one feature: either its boundaries, or its cells,
// among which some are open, which the next pass must divide.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/exact/cell_counter.h"
#include "core/exact/choice.h"
#include "core/simd/sieve.h"
#include "gbtkit/quantile.h"

namespace gbt::exact {

// It never changes, so copies of a state share it.
class Plan {
 public:
  // After the first pass, `previous` is null. Nothing if the counts do not add up to its open
  // cells. The feature has `rows` rows that are not missing.
  static std::shared_ptr<const Plan> Next(const Plan* previous, CountedCells counts,
                                          const FeatureRequest& request, int64_t rows);

  bool is_final() const { return open_.empty(); }

  // Of a final plan. It has no shares if it was saved in format 1.
  const Cut& cut() const { return cut_; }

  // For the next pass.
  const CellLimit& limit() const { return limit_; }

  // Drops most of the rows that are in no open cell, which spares them a search.
  template <class Key>
  RankedRows<Key> Sift(RankedRows<Key> rows, CellBuffers& buffers) const {
    if (sieve_ == nullptr) return rows;
    auto* const marks = buffers.marks.Reserve<uint64_t>(rows.size / 64);
    simd::Sift(*sieve_, rows.keys, rows.size, marks);
    return buffers.sifted.Pick(rows, marks);
  }

  // Whether the next pass could have counted these.
  bool Allows(const CountedCells& counts) const;

  bool operator==(const Plan& other) const;

  void Save(Writer& writer) const;
  static std::shared_ptr<const Plan> Load(Reader& reader, const FeatureRequest& request,
                                          int64_t rows, const ExactTotal& total);

 private:
  // Takes the cells of a plan that is not final, and works out the next pass.
  void SetCells(const Cells& cells, const FeatureRequest& request, int64_t rows);

  PackedCells cells_;
  int shift_ = 0;              // Of the open cells.
  std::vector<int64_t> open_;  // Increasing indices of cells_.
  Cut cut_;
  CellLimit limit_;
  std::unique_ptr<simd::Sieve> sieve_;  // Null if it would drop too few.
};

}  // namespace gbt::exact
