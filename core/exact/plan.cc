#include "core/exact/plan.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <ranges>
#include <utility>

#include "core/simd/sums.h"

namespace gbt::exact {
namespace {

// Every pass takes at least this many bits off the shift, so the passes come to an end.
constexpr int kLeastBits = 4;

// A table of this many cells stays in the cache.
constexpr int64_t kCachedCells = 1 << 15;

// A later pass keeps at least this many of the top bits of a key's distance from zero.
constexpr int kSignificantBits = 10;

using Range = KeyRanges::Range;

// The keys that a cell may hold, and the least shift at which they are known to be one cell.
Range RangeOf(const Cells& cells, int64_t i, int shift, const FeatureRequest& request) {
  const int64_t greatest = cells.greatest(i);
  if (request.lacks_least_keys) return {CellStart(greatest, shift), greatest, shift};
  return {cells.least(i), greatest,
          std::bit_width(static_cast<uint64_t>(cells.least(i) ^ greatest))};
}

// How many cells a pass may divide `open` cells into.
int64_t RoomFor(int64_t open, const FeatureRequest& request) {
  // Balanced boundaries depend on the cells, so their room must not depend on the other features.
  if (request.mode != GBT_CUT_QUANTILES) return std::max(open << kLeastBits, kCachedCells);
  // Quantiles do not. With few features, more room saves passes.
  return std::max(open << 6, std::clamp<int64_t>((1 << 24) / request.features, 16, 1 << 18));
}

int CoarsestShift(std::span<const Range> ranges) {
  return std::ranges::max(ranges, {}, &Range::shift).shift;
}

// Takes as many bits off every range's shift as leave no more than `room` cells.
std::vector<Range> Divided(std::vector<Range> ranges, int64_t room) {
  for (std::vector finer = ranges; CoarsestShift(ranges) > 0; ranges = finer) {
    int64_t cells = 0;
    for (Range& range : finer) {
      range.shift = std::max(range.shift - 1, 0);
      cells += range.cells();
    }
    if (cells > room) break;
  }
  return ranges;
}

// Splits ranges at powers of two, and makes their cells finer towards zero, as those of floats are
// already. Integers with a long tail would otherwise crowd into one cell, pass after pass.
std::vector<Range> FinerTowardsZero(std::span<const Range> ranges, Domain domain) {
  const int64_t zero = domain == Domain::kUint64 ? simd::KeyOf(uint64_t{0}) : 0;
  std::vector<Range> parts;
  for (const Range range : ranges) {
    for (int64_t least = range.least;; least = parts.back().greatest + 1) {
      const int bits = std::bit_width(static_cast<uint64_t>(least < zero ? ~least : least ^ zero));
      const int64_t end = least | INT64_MAX >> (63 - std::max(bits - 1, kSignificantBits));
      parts.push_back({least, std::min(end, range.greatest),
                       std::clamp(bits - kSignificantBits, 0, range.shift)});
      if (end >= range.greatest) break;
    }
  }
  return parts;
}

// Puts the closed cells of `old` among the parts of its open ones. Gives kOpen for each part that
// may hold several values, or nothing if the parts of a cell do not add up to it.
std::optional<std::vector<CellAction>> Splice(const Cells& old, std::span<const int64_t> open,
                                              CountedCells& parts, const FeatureRequest& request) {
  Cells& cells = parts.cells;
  std::vector<CellAction> actions(old.size() - std::ssize(open) + cells.size(), CellAction::kKeep);
  Cells closed(old.scale(), old.size() - std::ssize(open));
  int64_t part = 0;
  const auto take_parts_up_to = [&](int64_t end) {
    for (; parts.shift > 0 && part < end; ++part) {
      const Range range = RangeOf(cells, part, parts.shift, request);
      actions[part + closed.size()] =
          range.least == range.greatest ? CellAction::kKeep : CellAction::kOpen;
    }
    part = end;
  };
  Adder adder(old.scale());
  for (int64_t i = 0; i < old.size(); ++i) {
    if (open.empty() || open.front() != i) {
      closed.Push(old.least(i), old.greatest(i), old.terms(i));
      continue;
    }
    open = open.subspan(1);
    const int64_t first = part;
    take_parts_up_to(cells.CountUpTo(old.greatest(i)));
    if (!std::ranges::equal(adder.TermsOf(cells.Total(first, part).data()), old.terms(i)))
      return {};
  }
  take_parts_up_to(cells.size());  // In the first pass, all of them.
  cells.Interleave(closed);
  return actions;
}

}  // namespace

std::shared_ptr<const Plan> Plan::Next(const Plan* previous, CountedCells counts,
                                       const FeatureRequest& request, int64_t rows) {
  auto plan = std::make_shared<Plan>();
  Cells& cells = counts.cells;
  const auto allowed = previous != nullptr ? Splice(previous->cells_.Unpacked(cells.scale()),
                                                    previous->open_, counts, request)
                                           : Splice(Cells(cells.scale()), {}, counts, request);
  if (!allowed) return nullptr;
  Choice choice = Choose(cells, *allowed, request);
  plan->cut_ = std::move(choice.cut);
  const std::vector<CellAction>& actions = choice.actions;
  if (actions.empty()) return plan;

  plan->shift_ = counts.shift;
  for (int64_t kept = 0; const CellAction action : actions) {
    if (action == CellAction::kOpen) plan->open_.push_back(kept);
    kept += action == CellAction::kJoin ? 0 : 1;
  }
  cells.Join([&](int64_t i) { return actions[i] == CellAction::kJoin; });
  plan->SetCells(cells, request, rows);
  return plan;
}

void Plan::SetCells(const Cells& cells, const FeatureRequest& request, int64_t rows) {
  cells_ = PackedCells(cells);
  sieve_ = std::make_unique<simd::Sieve>(shift_);
  std::vector<Range> ranges;
  double open_share = 0;
  const double total = cells.RoundedTotal();
  for (const int64_t cell : open_) {
    ranges.push_back(RangeOf(cells, cell, shift_, request));
    sieve_->Admit(cells.greatest(cell));
    open_share += Rounded(cells.terms(cell)) / total;
  }
  const int64_t open = std::ssize(open_);
  if (open_share + static_cast<double>(open) / simd::Sieve::kBits > 0.75) sieve_.reset();
  const int64_t room = RoomFor(open, request);
  const auto likely_rows =
      static_cast<int64_t>(std::min(open_share * static_cast<double>(rows), 0x1p62));

  // Unless the grid can be the last, one that resolves 8 bits is quicker than the largest.
  std::vector<Range> grid = Divided(ranges, room);
  if (likely_rows > room && CoarsestShift(grid) > 0)
    grid = Divided(ranges, std::min(room, std::max(open << 8, kCachedCells)));
  if (!request.lacks_least_keys) grid = FinerTowardsZero(grid, request.domain);
  limit_ = {room, std::make_shared<const KeyRanges>(grid, request.domain, likely_rows)};
  if (request.lacks_least_keys) return;
  limit_.cells = std::max(room, limit_.open->slots() - 1);
  // Rows that are likely to fit are kept apart, which makes this pass the last.
  limit_.spill_shift = limit_.open->shift();
  limit_.first_shift = likely_rows > room ? limit_.spill_shift : 0;
}

bool Plan::Allows(const CountedCells& counts) const {
  if (is_final() || !limit_.open->Cover(counts.cells)) return false;
  if (limit_.spill_shift == 0) return counts.shift <= std::max(shift_ - kLeastBits, 0);
  return counts.shift == limit_.first_shift || counts.shift == limit_.spill_shift;
}

bool Plan::operator==(const Plan& other) const {
  return cells_ == other.cells_ && shift_ == other.shift_ && open_ == other.open_ &&
         cut_ == other.cut_;
}

void Plan::Save(Writer& writer) const {
  writer.Varint(open_.size());
  int64_t previous = 0;
  if (is_final()) {
    writer.Varint(cut_.keys.size());
    for (const int64_t key : cut_.keys) SaveNextKey(writer, key, previous);
    writer.Flag(!cut_.shares.empty());
    if (!cut_.shares.empty()) writer.Weights(cut_.shares);
    return;
  }
  writer.Varint(shift_);
  writer.Bytes(cells_.bytes().data(), cells_.bytes().size());
  for (const int64_t cell : open_) writer.Varint(cell - std::exchange(previous, cell + 1));
}

std::shared_ptr<const Plan> Plan::Load(Reader& reader, const FeatureRequest& request, int64_t rows,
                                       const ExactTotal& total) {
  auto plan = std::make_shared<Plan>();
  const Domain domain = request.domain;
  plan->open_.resize(reader.Count(3));
  if (plan->is_final()) {
    std::vector<int64_t>& keys = plan->cut_.keys;
    keys.resize(reader.Count(1));
    int64_t previous = 0;
    for (int64_t& key : keys) key = LoadNextKey(reader, domain, previous);
    // A forced cut at the domain's greatest key is also the last boundary.
    const auto distinct = keys | std::views::take(std::max<int64_t>(std::ssize(keys) - 1, 0));
    const bool as_asked = request.mode == GBT_CUT_QUANTILES
                              ? keys.empty() || std::ssize(keys) == request.buckets
                              : std::ssize(keys) <= request.buckets &&
                                    std::ranges::adjacent_find(distinct) == distinct.end();
    Reader::Expect(as_asked && std::ranges::is_sorted(keys), "boundaries are not those asked for");
    if (reader.version() > 1 && reader.Flag()) {
      std::vector<double>& shares = plan->cut_.shares;
      shares.resize(keys.size());
      reader.Weights(shares);
      const double sum = simd::SumOf(shares);
      Reader::Expect(sum == 0 || std::abs(sum - 1) < 1e-6, "shares do not add up to 1");
    }
    return plan;
  }
  plan->shift_ = static_cast<int>(reader.Integer(1, Histogram::MaxShift(domain), "a shift"));
  const Cells cells = Cells::Load(reader, domain, total);
  int64_t next = 0;
  for (int64_t& cell : plan->open_) {
    cell = next + reader.Integer(0, cells.size() - 1 - next, "an open cell");
    const int shift = std::min(RangeOf(cells, cell, plan->shift_, request).shift, plan->shift_);
    const int64_t start = CellStart(cells.greatest(cell), shift);
    Reader::Expect(cells.least(cell) >= start && (cell == 0 || cells.greatest(cell - 1) < start),
                   "cells overlap");
    next = cell + 1;
  }
  plan->SetCells(cells, request, rows);
  return plan;
}

}  // namespace gbt::exact
