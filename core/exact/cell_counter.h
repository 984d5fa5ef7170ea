// What one pass counts of one feature: its rows, in the finest cells that there is room for.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/accumulator/workspace.h"
#include "core/exact/histogram.h"
#include "core/exact/key_ranges.h"
#include "core/exact/waiting_rows.h"

namespace gbt::exact {

// Which cells a pass may have. More rows never need less room, so the shift depends on the rows
// alone, and not on how they were added up. By default this is the first pass's, which keeps
// `cells` distinct values, and past that whatever a Histogram fits.
struct CellLimit {
  int64_t cells = 4096;

  // A later pass counts only the rows in these. It starts at `first_shift`, and if its cells
  // outgrow the room, goes on to the finest that fits from `spill_shift` up.
  std::shared_ptr<const KeyRanges> open;
  int first_shift = 0;
  int spill_shift = 0;

  // A `spill_shift` above zero is open->shift(), and stands for each range's own shift. The next
  // two functions heed that.
  bool IsByRange(int shift) const { return shift > 0 && shift == spill_shift; }
  bool InSameCell(int64_t a, int64_t b, int shift) const {
    return exact::InSameCell(a, b, shift) &&
           (!IsByRange(shift) || exact::InSameCell(a, b, open->ShiftAt(b)));
  }
  void Coarsen(Cells& list, int shift) const;

  // For cells that are at `shift` now.
  int FinestShift(const Cells& list, int shift) const;
};

// A row is in one of three places. It waits as it came; or it is counted in a table, which is quick
// but has a full-width sum in every slot; or it is in a packed list of cells. A table is made only
// once it takes no more than twice the bytes of the feature's keys so far, and the other two never
// take more than a key and a weight for each row. So memory follows the rows, for any weights.
class CellCounter {
 public:
  CellCounter(CellLimit limit, Domain domain);

  // With these cells counted already.
  CellCounter(CellLimit limit, Domain domain, const CountedCells& counted);

  const CellLimit& limit() const { return limit_; }
  Domain domain() const { return domain_; }

  // Whether it may still be keeping every value apart.
  bool may_be_exact() const { return shift_ == 0; }

  // Roughly the cells and rows that it holds.
  int64_t size() const;

  // As Accumulator::ReserveFor.
  bool ReserveFor(const CellCounter& other);

  // In all of these, the scale holds every row that the counter has been given. The rows to add
  // are from among `seen` of the feature's.
  template <class Key>
  void Add(RankedRows<Key> rows, int64_t seen, SumScale scale, CellBuffers& buffers);
  void Merge(const CellCounter& other, SumScale scale, Workspace& workspace);
  CountedCells Result(SumScale scale, CellBuffers& buffers) const;

 private:
  struct Piece {
    PackedCells cells;
    int shift;
  };
  using Pieces = std::span<const std::shared_ptr<const Piece>>;

  // Calls visit(Key{}) with the type of the keys.
  template <class Visit>
  decltype(auto) VisitKey(const Visit& visit) const {
    return domain_ == Domain::kFloat32 ? visit(int32_t{}) : visit(int64_t{});
  }

  const CellTable* table() const {
    return histogram_ ? &histogram_->table() : table_ ? &*table_ : nullptr;
  }
  int64_t TableSlots() const;
  CellTable::Form TableForm(SumScale scale) const;
  int64_t RowsToPayForTable(SumScale scale) const;
  bool CanWait(const CellCounter& other) const;

  template <class Key>
  void Count(RankedRows<Key> chunk, CellBuffers& buffers);
  void MakeTable(SumScale scale);
  bool StartTableFrom(const Cells& cells, SumScale scale);
  template <class Key>
  void StartTable(SumScale scale, CellBuffers& buffers);
  bool AddTable(const CellCounter& other, SumScale scale);
  void ChooseSlots(const Cells& cells, SumScale scale);
  void Review(SumScale scale, CellBuffers& buffers);
  void Keep(std::shared_ptr<const Piece> piece);
  void Keep(const CountedCells& counted);

  CountedCells TableCells(SumScale scale) const;
  CountedCells Unpacked(Pieces pieces, SumScale scale) const;
  CountedCells Joined(CountedCells a, CountedCells b) const;

  CellLimit limit_;
  Domain domain_;
  int shift_;  // The result's is no finer.
  bool is_weighted_ = false;
  bool has_outgrown_scale_ = false;  // That of a table.
  int64_t seen_ = 0;

  WaitingRows waiting_;
  int64_t most_waiting_;  // Past this, it is time for a review.

  // How a table has, or would have, its slots: by these ranges, by pages, or neither.
  std::shared_ptr<const KeyRanges> ranges_;
  bool is_paged_ = false;
  int64_t reviewed_at_ = 0;  // What seen_ was.
  std::optional<CellTable> table_;
  std::optional<Histogram> histogram_;

  // They are merged once the later ones outweigh the first, so merging costs little for each.
  std::vector<std::shared_ptr<const Piece>> pieces_;
  int64_t packed_bytes_ = 0;
};

}  // namespace gbt::exact
