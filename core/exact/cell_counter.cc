#include "core/exact/cell_counter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace gbt::exact {
namespace {

// Rows wait until there are enough that merging them into the cells costs little beside them.
constexpr int64_t kLeastWaiting = 1 << 14;

}  // namespace

int CellLimit::FinestShift(const Cells& list, int shift) const {
  if (list.empty() || (list.size() <= cells && (!paged || shift == 0)) || shift == kMaxShift) {
    return shift;
  }
  // Neighbours are in different cells at every shift below the width of the bits that they differ
  // in.
  std::array<int64_t, 65> cells_at{};
  for (int64_t i = 1; i < list.size(); ++i) {
    ++cells_at[std::bit_width(static_cast<uint64_t>(list.greatest(i - 1) ^ list.greatest(i))) - 1];
  }
  cells_at[64] = 1;
  for (int s = kMaxShift; s >= shift; --s) cells_at[s] += cells_at[s + 1];

  const auto fits = [&](int s) {
    if (!paged) return cells_at[s] <= cells;
    return Histogram::Fits(list.greatest(0), list.greatest(list.size() - 1),
                           cells_at[s + Histogram::kPageBits], s);
  };
  while (shift < (paged ? Histogram::MaxShift() : kMaxShift) && !fits(shift)) ++shift;
  return shift;
}

int64_t CellCounter::size() const {
  return waiting_.size() + (histogram_ ? kLeastWaiting : counted_.cells.size());
}

bool CellCounter::CanWait(int64_t rows) const {
  return waiting_.size() + rows <= std::max(kLeastWaiting, limit_.cells);
}

bool CellCounter::CanWait(const CellCounter& other) const {
  return !other.histogram_ && other.counted_.cells.empty() && CanWait(other.waiting_.size());
}

bool CellCounter::ReserveFor(const CellCounter& other) {
  if (CanWait(other)) waiting_.ReserveFor(other.waiting_);
  return CanWait(other);
}

template <class Key>
void CellCounter::Add(RankedRows<Key> rows, SumScale scale, CellBuffers& buffers) {
  const bool weighted = rows.weights != nullptr;
  for (int64_t first = 0; first < rows.size; first += Histogram::kChunk) {
    const RankedRows<Key> chunk = rows.Part(first, std::min(Histogram::kChunk, rows.size - first));
    if (histogram_ && !histogram_->Takes(weighted, scale)) Settle(Result(scale, buffers));
    if (histogram_) {
      std::array<int32_t, Histogram::kChunk> refused;
      const int64_t count = histogram_->Count(chunk, refused.data());
      for (int64_t i = 0; i < count; ++i) waiting_.Append(chunk.Part(refused[i], 1));
    } else {
      waiting_.Append(chunk);
    }
    if (CanWait(Histogram::kChunk)) continue;

    CountedCells counted = Result(scale, buffers);
    if (limit_.paged && counted.shift != kMaxShift &&
        CellLimit{0, true}.FinestShift(counted.cells, counted.shift) == counted.shift) {
      Settle({Cells(scale, 0), counted.shift});
      histogram_.emplace(counted.cells, counted.shift, sizeof(Key) == 4 && !weighted);
    } else {
      Settle(std::move(counted));
    }
  }
}

template void CellCounter::Add(RankedRows<int32_t>, SumScale, CellBuffers&);
template void CellCounter::Add(RankedRows<int64_t>, SumScale, CellBuffers&);

void CellCounter::Merge(const CellCounter& other, SumScale scale, Workspace& workspace) {
  if (CanWait(other)) return waiting_.Append(other.waiting_);
  CellBuffers& buffers = workspace.Get<CellBuffers>();
  Settle(Joined(Result(scale, buffers), other.Result(scale, buffers)));
}

CountedCells CellCounter::Result(SumScale scale, CellBuffers& buffers) const {
  const int shift = counted_.shift;
  const auto cells_of = [&](auto rows) { return Cells(rows, shift, scale, buffers); };
  CountedCells waiting{waiting_.VisitRows(domain_, buffers.waiting_keys, cells_of), shift};
  if (!histogram_ && counted_.cells.scale() == scale) return Joined(counted_, std::move(waiting));
  Cells cells = histogram_ ? histogram_->ToCells() : counted_.cells;
  if (cells.scale() != scale) cells = cells.Rescaled(scale);
  return Joined(waiting, {std::move(cells), shift});
}

void CellCounter::Settle(CountedCells counted) {
  counted_ = std::move(counted);
  counted_.cells.Trim();
  histogram_.reset();
  waiting_ = {};
}

CountedCells CellCounter::Joined(const CountedCells& a, CountedCells b) const {
  const Cells none(b.cells.scale(), 0);
  if (!a.cells.empty()) {
    b.shift = std::max(a.shift, b.shift);
    b.cells = Cells::Merged(a.cells, b.cells, b.shift);
  }
  const int shift = limit_.FinestShift(b.cells, b.shift);
  return {shift == b.shift ? std::move(b.cells) : Cells::Merged(b.cells, none, shift), shift};
}

}  // namespace gbt::exact
