#include "core/quantile/exact/tally.h"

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
  while (shift < (paged ? Histogram::kMaxShift : kMaxShift) && !fits(shift)) ++shift;
  return shift;
}

template <class Key>
void Tally::Add(RankedRows<Key> rows, Scale scale, Workspace& workspace) {
  if (histogram_ && scale != counts_.cells.scale()) Settle(scale, workspace);
  const int64_t most_waiting = std::max(kLeastWaiting, room_.cells / 2);
  for (int64_t next = 0; next < rows.size;) {
    if (histogram_) next = histogram_->Count(rows, next);
    // A row that the histogram turns down is most likely followed by more.
    const int64_t wanted = histogram_ ? 16 : most_waiting;
    const int64_t count =
        std::min({wanted, rows.size - next, most_waiting - std::ssize(waiting_keys_)});
    Wait(rows, next, count);
    next += count;
    if (std::ssize(waiting_keys_) < most_waiting) continue;

    Settle(scale, workspace);
    const Room pages_alone{0, true};
    if (room_.paged && counts_.shift != kMaxShift &&
        pages_alone.FinestShift(counts_.cells, counts_.shift) == counts_.shift) {
      histogram_.emplace(counts_.cells, counts_.shift);
      counts_.cells = Cells(scale, 0);
    } else {
      counts_.cells.Trim();
    }
  }
}

template void Tally::Add(RankedRows<int32_t>, Scale, Workspace&);
template void Tally::Add(RankedRows<int64_t>, Scale, Workspace&);

void Tally::Add(Counts other, Scale scale, Workspace& workspace) {
  Settle(scale, workspace);
  Absorb(std::move(other));
  counts_.cells.Trim();
}

Counts Tally::Result(Scale scale, Workspace& workspace) && {
  Settle(scale, workspace);
  return std::move(counts_);
}

template <class Key>
void Tally::Wait(RankedRows<Key> rows, int64_t first, int64_t count) {
  if (rows.weights != nullptr) {
    waiting_weights_.resize(waiting_keys_.size(), 1);
    waiting_weights_.insert(waiting_weights_.end(), rows.weights + first,
                            rows.weights + first + count);
  }
  waiting_keys_.insert(waiting_keys_.end(), rows.keys + first, rows.keys + first + count);
  if (!waiting_weights_.empty()) waiting_weights_.resize(waiting_keys_.size(), 1);
}

void Tally::Settle(Scale scale, Workspace& workspace) {
  if (histogram_) counts_.cells = histogram_->ToCells();
  histogram_.reset();
  if (counts_.cells.scale() != scale) counts_.cells = counts_.cells.Rescaled(scale);
  const RankedRows<int64_t> rows{waiting_keys_.data(),
                                 waiting_weights_.empty() ? nullptr : waiting_weights_.data(),
                                 std::ssize(waiting_keys_)};
  Absorb({Cells(rows, counts_.shift, scale, workspace), counts_.shift});
  waiting_keys_.clear();
  waiting_weights_.clear();
}

void Tally::Absorb(Counts other) {
  auto& [cells, shift] = counts_;
  if (cells.empty() && other.shift >= shift) {
    counts_ = std::move(other);
  } else if (!other.cells.empty()) {
    shift = std::max(shift, other.shift);
    cells = Cells::Merged(cells, other.cells, shift);
  }
  if (const int finest = room_.FinestShift(cells, shift); finest != shift) {
    shift = finest;
    cells = Cells::Merged(cells, Cells(cells.scale(), 0), shift);
  }
}

}  // namespace gbt::exact
