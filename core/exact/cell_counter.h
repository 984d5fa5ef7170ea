// What one pass counts of one feature: its rows, in the finest cells that there is room for.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "core/accumulator/row_buffer.h"
#include "core/accumulator/workspace.h"
#include "core/exact/cells.h"
#include "core/exact/histogram.h"

namespace gbt::exact {

// How many cells a counter may have. More rows never need less room, so the finest shift that fits
// depends on the rows alone, and not on how they were added up.
struct CellLimit {
  int64_t cells;

  // The first pass keeps `cells` distinct values, and past that whatever a Histogram fits.
  bool paged = false;

  static constexpr CellLimit FirstPass() { return {4096, true}; }

  // For cells that are at `shift` now.
  int FinestShift(const Cells& list, int shift) const;
};

// Cells, and the shift that they are at.
struct CountedCells {
  Cells cells;
  int shift = 0;
};

class CellCounter {
 public:
  CellCounter(CellLimit limit, Domain domain, CountedCells counted = {})
      : limit_(limit), domain_(domain), counted_(std::move(counted)) {}

  CellLimit limit() const { return limit_; }
  Domain domain() const { return domain_; }

  // Roughly the cells and rows that it holds.
  int64_t size() const;

  // As Accumulator::ReserveFor.
  bool ReserveFor(const CellCounter& other);

  // In all of these, the scale holds every row that the counter has been given.
  template <class Key>
  void Add(RankedRows<Key> rows, SumScale scale, CellBuffers& buffers);
  void Merge(const CellCounter& other, SumScale scale, Workspace& workspace);
  CountedCells Result(SumScale scale, CellBuffers& buffers) const;

 private:
  bool CanWait(int64_t rows) const;
  bool CanWait(const CellCounter& other) const;

  // Makes these the whole count.
  void Settle(CountedCells counted);

  // Both at one scale.
  CountedCells Joined(const CountedCells& a, CountedCells b) const;

  CellLimit limit_;
  Domain domain_;
  CountedCells counted_;
  std::optional<Histogram> histogram_;  // If there is one, it has taken the cells of counted_.
  RowBuffer waiting_;
};

}  // namespace gbt::exact
