#include "core/exact/tally.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace gbt::exact {
namespace {

// Rows wait until there are enough that merging them into the cells costs little beside them.
constexpr int64_t kLeastWaiting = 1 << 14;

}  // namespace

int Room::FinestShift(const Cells& list, int shift) const {
  if (list.empty() || (list.size() <= cells && (!paged || shift == 0)) || shift == kMaxShift) {
    return shift;
  }
  // Neighbours are in different cells at every shift below the width of the bits that they differ
  // in.
  std::array<int64_t, 65> cells_at{};
  for (int64_t i = 1; i < list.size(); ++i) {
    ++cells_at[std::bit_width(static_cast<uint64_t>(list.key(i - 1) ^ list.key(i))) - 1];
  }
  cells_at[64] = 1;
  for (int s = kMaxShift; s >= shift; --s) cells_at[s] += cells_at[s + 1];

  const auto fits = [&](int s) {
    if (!paged) return cells_at[s] <= cells;
    return Histogram::Fits(list.key(0), list.key(list.size() - 1),
                           cells_at[s + Histogram::kPageBits], s);
  };
  while (shift < (paged ? Histogram::MaxShift() : kMaxShift) && !fits(shift)) ++shift;
  return shift;
}

template <class Key>
void Tally::Add(RankedRows<Key> rows, Scale scale, Workspace& workspace) {
  const auto& waiting = std::get<std::vector<Key>>(waiting_keys_);
  const bool weighted = rows.weights != nullptr;
  const int64_t most_waiting = std::max(kLeastWaiting, room_.cells);
  const auto part = [&](int64_t first, int64_t count) -> RankedRows<Key> {
    return {rows.keys + first, weighted ? rows.weights + first : nullptr, count};
  };
  for (int64_t first = 0; first < rows.size; first += Histogram::kChunk) {
    const RankedRows<Key> chunk = part(first, std::min(Histogram::kChunk, rows.size - first));
    if (histogram_ && !histogram_->Takes(weighted, scale)) Settle(Result(scale, workspace));
    if (histogram_) {
      std::array<int32_t, Histogram::kChunk> refused;
      const int64_t count = histogram_->Count(chunk, refused.data());
      for (int64_t i = 0; i < count; ++i) Wait(part(first + refused[i], 1));
    } else {
      Wait(chunk);
    }
    if (std::ssize(waiting) + Histogram::kChunk <= most_waiting) continue;

    Counts counts = Result(scale, workspace);
    if (room_.paged && counts.shift != kMaxShift &&
        Room{0, true}.FinestShift(counts.cells, counts.shift) == counts.shift) {
      Settle({Cells(scale, 0), counts.shift});
      histogram_.emplace(counts.cells, counts.shift, sizeof(Key) == 4 && !weighted);
    } else {
      Settle(std::move(counts));
    }
  }
}

template void Tally::Add(RankedRows<int32_t>, Scale, Workspace&);
template void Tally::Add(RankedRows<int64_t>, Scale, Workspace&);

void Tally::Add(Counts other, Scale scale, Workspace& workspace) {
  Settle(Joined(Result(scale, workspace), std::move(other)));
}

Counts Tally::Result(Scale scale, Workspace& workspace) const {
  const int shift = counts_.shift;
  const auto cells_of = [&]<class Key>(const std::vector<Key>& keys) {
    const double* weights = waiting_weights_.empty() ? nullptr : waiting_weights_.data();
    return Cells(RankedRows<Key>{keys.data(), weights, std::ssize(keys)}, shift, scale, workspace);
  };
  const auto& [narrow, wide] = waiting_keys_;
  Counts waiting{wide.empty() ? cells_of(narrow) : cells_of(wide), shift};
  if (!histogram_ && counts_.cells.scale() == scale) return Joined(counts_, std::move(waiting));
  Cells cells = histogram_ ? histogram_->ToCells() : counts_.cells;
  if (cells.scale() != scale) cells = cells.Rescaled(scale);
  return Joined(waiting, {std::move(cells), shift});
}

template <class Key>
void Tally::Wait(RankedRows<Key> rows) {
  auto& keys = std::get<std::vector<Key>>(waiting_keys_);
  if (rows.weights != nullptr) {
    waiting_weights_.resize(keys.size(), 1);
    waiting_weights_.insert(waiting_weights_.end(), rows.weights, rows.weights + rows.size);
  }
  keys.insert(keys.end(), rows.keys, rows.keys + rows.size);
  if (!waiting_weights_.empty()) waiting_weights_.resize(keys.size(), 1);
}

void Tally::Settle(Counts counts) {
  counts_ = std::move(counts);
  counts_.cells.Trim();
  histogram_.reset();
  waiting_keys_ = {};
  waiting_weights_ = std::vector<double>();
}

Counts Tally::Joined(const Counts& a, Counts b) const {
  const Cells none(b.cells.scale(), 0);
  if (!a.cells.empty()) {
    b.shift = std::max(a.shift, b.shift);
    b.cells = Cells::Merged(a.cells, b.cells, b.shift);
  }
  const int shift = room_.FinestShift(b.cells, b.shift);
  return {shift == b.shift ? std::move(b.cells) : Cells::Merged(b.cells, none, shift), shift};
}

}  // namespace gbt::exact
