#include "core/exact/cell_counter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "core/base/checked.h"
#include "core/simd/ties.h"

namespace gbt::exact {
namespace {

// Enough rows to show that a feature has few distinct values.
constexpr int64_t kFirstReviewRows = 1024;

// An index of distinct values is made for the rows so far, and again when there are this many times
// as many, up to the rows that pay for the best one.
constexpr int64_t kIndexGrowth = 8;
constexpr int64_t kBestIndexRows = 1 << 16;

constexpr int64_t kPieceOverhead = 64;  // In bytes.

// In a piece, a cell or a term takes about this many bytes.
constexpr int64_t kPackedItemBytes = 8;

std::shared_ptr<const KeyRanges> RangesOfValues(const Cells& cells, Domain domain, int64_t rows) {
  std::vector<KeyRanges::Range> values(cells.size());
  for (int64_t i = 0; i < cells.size(); ++i) values[i] = {cells.greatest(i), cells.greatest(i)};
  return std::make_shared<const KeyRanges>(values, domain, rows);
}

// Whether a histogram has room for cells at a shift.
bool FitsPages(const Cells& cells, int shift) {
  int64_t pages = 1;
  for (int64_t i = 1; i < cells.size(); ++i)
    pages +=
        InSameCell(cells.greatest(i - 1), cells.greatest(i), shift + Histogram::kPageBits) ? 0 : 1;
  return Histogram::Fits(cells.greatest(0), cells.greatest(cells.size() - 1), pages, shift);
}

}  // namespace

void CellLimit::Coarsen(Cells& list, int shift) const {
  if (!IsByRange(shift)) return list.Coarsen(shift);
  list.Join([&](int64_t i) { return InSameCell(list.greatest(i - 1), list.greatest(i), shift); });
}

int CellLimit::FinestShift(const Cells& list, int shift) const {
  if (list.empty() || (list.size() <= cells && (open || shift == 0)) || shift == kMaxShift) {
    return shift;
  }
  if (!open && FitsPages(list, shift)) return shift;

  // Neighbours are in different cells at every shift below the width of the bits that they differ
  // in.
  std::array<int64_t, 65> cells_at{};
  for (int64_t i = 1; i < list.size(); ++i) {
    ++cells_at[std::bit_width(static_cast<uint64_t>(list.greatest(i - 1) ^ list.greatest(i))) - 1];
  }
  cells_at[64] = 1;
  for (int s = kMaxShift; s >= shift; --s) cells_at[s] += cells_at[s + 1];

  const auto fits = [&](int s) {
    if (open) return s >= spill_shift && cells_at[s] <= cells;
    return Histogram::Fits(list.greatest(0), list.greatest(list.size() - 1),
                           cells_at[s + Histogram::kPageBits], s);
  };
  while (shift < (open ? kMaxShift : Histogram::MaxShift()) && !fits(shift)) ++shift;
  return shift;
}

CellCounter::CellCounter(CellLimit limit, Domain domain)
    : limit_(std::move(limit)),
      domain_(domain),
      shift_(limit_.first_shift),
      most_waiting_(limit_.open ? limit_.cells : kFirstReviewRows),
      ranges_(limit_.open) {}

CellCounter::CellCounter(CellLimit limit, Domain domain, const CountedCells& counted)
    : CellCounter(std::move(limit), domain) {
  Keep(counted);
}

int64_t CellCounter::size() const {
  return waiting_.size() + (table() != nullptr ? table()->size() : 0) +
         packed_bytes_ / kPackedItemBytes;
}

// Zero if there can be no table.
int64_t CellCounter::TableSlots() const {
  if (shift_ == kMaxShift) return 0;
  if (is_paged_) return Histogram::kMaxSlots;
  return ranges_ && ranges_->shift() <= shift_ ? ranges_->slots() : 0;
}

CellTable::Form CellCounter::TableForm(SumScale scale) const {
  const int shift = is_paged_ || !ranges_ ? shift_ : ranges_->shift();
  if (!is_weighted_ && shift <= simd::SmallCell::kKeyBits) return {true, shift > 0, {}};
  if (scale.words <= 2 && !(is_weighted_ && has_outgrown_scale_)) return {false, true, scale};
  // Weights that drift would outgrow the least scale with every batch.
  const int below = (scale.low - kLowestBit) % 64;
  return {false, true, {scale.low - below, scale.words + (below > 0 ? 1 : 0)}};
}

int64_t CellCounter::RowsToPayForTable(SumScale scale) const {
  const int64_t key_size = VisitKey([](auto key) -> int64_t { return sizeof key; });
  return TableSlots() * TableForm(scale).bytes() / (2 * key_size);
}

template <class Key>
void CellCounter::Add(RankedRows<Key> rows, int64_t seen, SumScale scale, CellBuffers& buffers) {
  const bool weighted = rows.weights != nullptr;
  is_weighted_ |= weighted;
  seen_ += seen;
  const bool has_outgrown_table = table() != nullptr && !table()->Takes(rows.size, weighted, scale);
  has_outgrown_scale_ |= has_outgrown_table && !table()->form().is_small;
  const bool has_outgrown_index = !limit_.open && ranges_ && reviewed_at_ < kBestIndexRows &&
                                  seen_ > kIndexGrowth * reviewed_at_;
  if (has_outgrown_index || has_outgrown_table) Review(scale, buffers);
  for (int64_t first = 0; first < rows.size; first += kChunk) {
    if (table() == nullptr && TableSlots() > 0) {
      // Until the rows pay for the table, they are smaller than it, and may wait.
      const int64_t needed = RowsToPayForTable(scale);
      if (seen_ >= needed) StartTable<Key>(scale, buffers);
      if (seen_ < needed) most_waiting_ = std::max(most_waiting_, needed);
    }
    Count(rows.Part(first, std::min(kChunk, rows.size - first)), buffers);
    if (waiting_.size() > most_waiting_) Review(scale, buffers);
  }
}

template void CellCounter::Add(RankedRows<int32_t>, int64_t, SumScale, CellBuffers&);
template void CellCounter::Add(RankedRows<int64_t>, int64_t, SumScale, CellBuffers&);

template <class Key>
void CellCounter::Count(RankedRows<Key> chunk, CellBuffers& buffers) {
  if (histogram_) {
    if (histogram_->Count(chunk)) return;
    most_waiting_ = 0;
  }
  if (!table_ && !limit_.open) return waiting_.Append(chunk);

  alignas(64) ChunkOf<int32_t> slots;
  ranges_->FindSlots(chunk.keys, chunk.size, slots.data());
  std::array<uint64_t, kChunk / 64 + 2> inside{};
  simd::MarkOthers(slots.data(), chunk.size, ranges_->spare_slot(), inside.data());
  if (!table_) return waiting_.Append(buffers.picked.Pick(chunk, inside.data()));
  if (limit_.open) {
    simd::KeepMarked(slots.data(), inside.data(), chunk.size, slots.data());
    return table_->Count(buffers.picked.Pick(chunk, inside.data()), slots.data());
  }
  // New values are few. They wait, and what the spare slot counts of them is never read.
  table_->Count(chunk, slots.data());
  for (uint64_t& word : inside) word = ~word;
  waiting_.Append(buffers.picked.Pick(chunk, inside.data()));
}

void CellCounter::MakeTable(SumScale scale) {
  if (is_paged_) {
    histogram_.emplace(TableForm(scale), shift_);
  } else {
    table_.emplace(TableForm(scale), ranges_->slots()).Grow(ranges_->slots());
  }
}

// For the cells that ChooseSlots was given. In a table, they cost less to merge and to review than
// in a piece.
bool CellCounter::StartTableFrom(const Cells& cells, SumScale scale) {
  if (limit_.open || cells.empty() || TableSlots() == 0 || seen_ < RowsToPayForTable(scale))
    return false;
  MakeTable(scale);
  if (histogram_) return histogram_->Fill(cells);
  return table_ && table_->Fill(cells, [](int64_t i) { return static_cast<int32_t>(i); });
}

template <class Key>
void CellCounter::StartTable(SumScale scale, CellBuffers& buffers) {
  MakeTable(scale);
  const WaitingRows rows = std::exchange(waiting_, {});
  rows.ForEachChunk<Key>([&](RankedRows<Key> chunk) { Count(chunk, buffers); });
}

// For the first pass, given its cells so far. Few values are looked up, unless a histogram holds
// them and is paid for.
void CellCounter::ChooseSlots(const Cells& cells, SumScale scale) {
  ranges_ = nullptr;
  is_paged_ = shift_ > 0 || FitsPages(cells, 0);
  const bool has_many_values = shift_ > 0 || cells.size() > limit_.cells;
  if (has_many_values || (is_paged_ && seen_ >= RowsToPayForTable(scale))) return;
  is_paged_ = false;
  ranges_ = RangesOfValues(cells, domain_, seen_);
}

// Sorts the waiting rows, to learn the shift and what kind of table suits the feature now.
void CellCounter::Review(SumScale scale, CellBuffers& buffers) {
  const CountedCells counted = Result(scale, buffers);
  const Cells& cells = counted.cells;
  const bool has_only_waiting = table() == nullptr && pieces_.empty();
  table_.reset();
  histogram_.reset();
  shift_ = counted.shift;
  reviewed_at_ = seen_;

  // In the first pass, this many rows that are mostly distinct outgrow the room.
  const int64_t enough = limit_.cells + kFirstReviewRows;
  most_waiting_ = std::max<int64_t>(enough, std::ssize(cells.terms(0, cells.size())));
  if (!limit_.open && !cells.empty()) {
    const bool are_mostly_distinct = 8 * cells.size() > 7 * waiting_.size();
    if (has_only_waiting && waiting_.size() < enough && are_mostly_distinct && !ranges_) return;
    ChooseSlots(cells, scale);
  }
  // If a table is to count these rows, they need not be packed.
  const int64_t most = std::max(enough + kChunk, RowsToPayForTable(scale));
  if (has_only_waiting && TableSlots() > 0 && waiting_.size() <= most) {
    most_waiting_ = waiting_.size() > enough ? most : enough;
    return;
  }
  waiting_ = {};
  pieces_.clear();
  packed_bytes_ = 0;
  if (!StartTableFrom(cells, scale)) Keep(counted);
}

void CellCounter::Keep(std::shared_ptr<const Piece> piece) {
  shift_ = std::max(shift_, piece->shift);
  packed_bytes_ += std::ssize(piece->cells.bytes()) + kPieceOverhead;
  pieces_.push_back(std::move(piece));
}

void CellCounter::Keep(const CountedCells& counted) {
  if (counted.cells.empty()) return;
  Keep(std::make_shared<const Piece>(PackedCells(counted.cells), counted.shift));
}

bool CellCounter::CanWait(const CellCounter& other) const {
  return other.table() == nullptr && other.pieces_.empty() &&
         waiting_.size() + other.waiting_.size() <= most_waiting_;
}

bool CellCounter::ReserveFor(const CellCounter& other) {
  if (!CanWait(other)) return false;
  VisitKey([&]<class Key>(Key) { waiting_.ReserveFor<Key>(other.waiting_); });
  return true;
}

void CellCounter::Merge(const CellCounter& other, SumScale scale, Workspace& workspace) {
  const bool can_wait = ReserveFor(other);
  is_weighted_ |= other.is_weighted_;
  seen_ += other.seen_;
  VisitKey([&]<class Key>(Key) {
    other.waiting_.ForEachChunk<Key>([&](RankedRows<Key> chunk) { waiting_.Append(chunk); });
  });
  if (can_wait) return;  // Nothing has been allocated since ReserveFor.
  for (const std::shared_ptr<const Piece>& piece : other.pieces_) Keep(piece);
  if (other.table() != nullptr && !AddTable(other, scale)) Keep(other.TableCells(scale));
  // A review packs the table too, so the pieces must also outweigh that.
  const int64_t table_bytes = table() != nullptr ? table()->size() * table()->form().bytes() : 0;
  const bool has_many_pieces =
      !pieces_.empty() &&
      packed_bytes_ > 2 * (std::ssize(pieces_[0]->cells.bytes()) + kPieceOverhead) + table_bytes;
  if (has_many_pieces || waiting_.size() > most_waiting_)
    Review(scale, workspace.Get<CellBuffers>());
}

// Adds the other's table slot by slot, if the two are alike enough.
bool CellCounter::AddTable(const CellCounter& other, SumScale scale) {
  if (other.histogram_) {
    if (histogram_) return histogram_->Add(*other.histogram_, scale);
    if (table_ || shift_ == kMaxShift) return false;
    histogram_ = other.histogram_;
  } else if (!limit_.open || !other.table_) {
    return false;
  } else if (table_) {
    if (!table_->Admit(*other.table_, scale)) return false;
    table_->Add(*other.table_, 0, table_->size(), 0, 0);
  } else {
    table_ = other.table_;
  }
  shift_ = std::max(shift_, other.shift_);
  most_waiting_ = std::max(most_waiting_, other.most_waiting_);
  return true;
}

CountedCells CellCounter::Result(SumScale scale, CellBuffers& buffers) const {
  CountedCells tabled = TableCells(scale);
  const int shift = std::max(shift_, tabled.shift);
  const int finest = limit_.IsByRange(shift) ? limit_.open->finest_shift() : shift;
  Cells waiting =
      VisitKey([&]<class Key>(Key) { return waiting_.ToCells<Key>(finest, scale, buffers); });
  if (finest != shift) limit_.Coarsen(waiting, shift);
  CountedCells counted = Joined(std::move(tabled), {std::move(waiting), shift});
  if (pieces_.empty()) return counted;
  const Pieces pieces = pieces_;
  counted = Joined(std::move(counted), Unpacked(pieces.subspan(1), scale));
  return Joined(std::move(counted), Unpacked(pieces.first(1), scale));
}

CountedCells CellCounter::TableCells(SumScale scale) const {
  if (histogram_) return {histogram_->ToCells(scale), histogram_->shift()};
  if (table_) return {ranges_->ToCells(*table_, scale), ranges_->shift()};
  return {Cells(scale)};
}

CountedCells CellCounter::Unpacked(Pieces pieces, SumScale scale) const {
  if (pieces.empty()) return {Cells(scale)};
  if (pieces.size() == 1) return {pieces[0]->cells.Unpacked(scale), pieces[0]->shift};
  const size_t half = pieces.size() / 2;
  return Joined(Unpacked(pieces.first(half), scale), Unpacked(pieces.subspan(half), scale));
}

CountedCells CellCounter::Joined(CountedCells a, CountedCells b) const {
  if (a.cells.size() < b.cells.size()) std::swap(a, b);
  if (!b.cells.empty() || b.shift > a.shift) {
    a.cells.Interleave(b.cells);
    limit_.Coarsen(a.cells, a.shift = std::max(a.shift, b.shift));
  }
  const int shift = limit_.FinestShift(a.cells, a.shift);
  if (shift != a.shift) limit_.Coarsen(a.cells, a.shift = shift);
  return a;
}

}  // namespace gbt::exact
