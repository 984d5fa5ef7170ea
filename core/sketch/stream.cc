#include "core/sketch/stream.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/checked.h"
#include "core/simd/sums.h"
#include "core/simd/ties.h"

namespace gbt {
namespace {

// Twice the largest relative error of one addition, which leaves room for second-order terms.
constexpr double kRoundoff = 0x1p-52;

// Whole numbers add exactly below this.
constexpr double kExactSums = 0x1p53;

// The rows that are worth a pass over the summary.
int64_t BlockRows(const Summary& summary) {
  return std::max<int64_t>(4096, 2 * std::ssize(summary));
}

// Whether no key lies between the ends of the summary, as in ordered input, so none can be counted.
template <class Key>
bool LieBeyond(const Summary& summary, RankedRows<Key> rows) {
  if (summary.empty()) return true;
  const auto beyond = [&](std::ranges::minmax_result<Key> ends) {
    return ends.min >= summary.back().key || ends.max <= summary.front().key;
  };
  return beyond({rows.keys[0], rows.keys[0]}) && beyond(simd::EndsOf(rows.keys, rows.size));
}

// How far rounding may move the sum of so many weights, or any sums of parts of them.
double SumError(int64_t count, double sum) { return kRoundoff * static_cast<double>(count) * sum; }

}  // namespace

Stream::Stream(Holders holders, Summary summary, int64_t rows, int64_t missing_rows,
               double rounding, Workspace& workspace)
    : holders_(holders),
      rows_(rows),
      missing_rows_(missing_rows),
      debts_{.rounding = rounding},
      summary_(std::move(summary)) {
  const Water water = Measure({}, workspace);
  const double worst = WorstUncertainty(summary_);
  debts_.inherited = std::max(worst - std::max(Limit(water, workspace.budget), 0.0), 0.0);
  if (worst + 2 * rounding > workspace.budget.Ceiling(water.total)) {
    debts_ += {.excess = worst + 2 * rounding};
  }
}

void Stream::CheckRoomFor(Holders holders, int64_t rows, int64_t feature) const {
  CheckJoinable(holders_, holders, feature);
  CheckedAdd(rows_, rows, "the number of rows");
}

void Stream::Widen(Holders holders) {
  const Domain before = domain();
  holders_ = holders_ & holders;
  if (domain() == before) return;
  for (Entry& entry : summary_) entry.key = PlaceExactly(entry.key, before, domain()).key;
  for (int64_t& key : waiting_keys_) key = PlaceExactly(key, before, domain()).key;
}

void Stream::CountRows(int64_t rows, int64_t missing_rows) {
  rows_ += rows;
  missing_rows_ += missing_rows;
}

template <class Key>
void Stream::Add(RankedRows<Key> rows, Workspace& workspace) {
  const auto is_block = [&] { return rows.size >= BlockRows(summary_); };
  const auto common = is_block() ? workspace.filter.Remove(rows) : std::nullopt;
  if (is_block()) {
    Absorb(rows, workspace);
  } else {
    Wait(rows.keys, rows.weights, rows.size, workspace);
  }
  if (!common) return;
  const double rounding = rows.weights != nullptr ? SumError(common->rows, common->weight) : 0;
  AddTie(common->key, common->weight, rounding, workspace);
}

template void Stream::Add(RankedRows<int32_t>, Workspace&);
template void Stream::Add(RankedRows<int64_t>, Workspace&);

void Stream::AddTie(int64_t key, double weight, double rounding, Workspace& workspace) {
  if (weight != std::floor(weight)) rounding += kRoundoff * weight;
  const auto entry = std::ranges::lower_bound(summary_, key, {}, &Entry::key);
  if (entry == summary_.end() || entry->key != key) {
    const DistinctKeys tie{{&key, 1}, {&weight, 1}};
    const Water water = Measure(tie.weights, workspace);
    ChargeRounding(rounding, water.total, std::ssize(summary_) + 1, workspace.budget);
    return MergeAndPrune(tie, water, workspace);
  }
  // This takes no pass over the summary, which small batches could not pay for.
  entry->weight += weight;
  if (rounding + debts_.rounding > 0 || entry->weight + static_cast<double>(rows_) >= kExactSums) {
    debts_ += {.rounding = rounding + kRoundoff * entry->weight};
  }
}

void Stream::Merge(Stream other, Workspace& workspace) {
  Widen(other.holders_);
  other.Widen(holders_);
  CountRows(other.rows_, other.missing_rows_);
  debts_ += other.debts_;
  if (summary_.empty()) {
    summary_ = std::move(other.summary_);
  } else if (!other.summary_.empty()) {
    // Together their level is at least the sum of the two, whichever keys they share.
    const Water ours = Measure({}, workspace);
    const Water theirs = other.Measure({}, workspace);
    const Water water{ours.total + theirs.total, ours.level + theirs.level};
    ChargeRounding(0, water.total, std::ssize(summary_) + std::ssize(other.summary_),
                   workspace.budget);
    MergeAndPrune(other.summary_, water, workspace);
  }
  Wait(other.waiting_keys_.data(),
       other.waiting_weights_.empty() ? nullptr : other.waiting_weights_.data(),
       std::ssize(other.waiting_keys_), workspace);
}

void Stream::Settle(Workspace& workspace) {
  if (!waiting_keys_.empty()) AbsorbWaiting(workspace);
  waiting_keys_.shrink_to_fit();
  waiting_weights_.shrink_to_fit();
}

double Stream::RoundingError() const {
  if (debts_.rounding == 0) return 0;
  // A query adds up the entries.
  return debts_.rounding + kRoundoff * static_cast<double>(summary_.size()) * TotalWeight(summary_);
}

double Stream::CertifiedError() const {
  if (summary_.empty()) return 0;
  return (WorstUncertainty(summary_) / 2 + RoundingError()) / TotalWeight(summary_);
}

double Stream::Weight() const {
  const double unweighted =
      waiting_weights_.empty() ? static_cast<double>(waiting_keys_.size()) : 0;
  return std::accumulate(waiting_weights_.begin(), waiting_weights_.end(),
                         TotalWeight(summary_) + unweighted);
}

template <class Key>
void Stream::Wait(const Key* keys, const double* weights, int64_t count, Workspace& workspace) {
  if (count == 0) return;
  if (weights != nullptr) {
    waiting_weights_.resize(waiting_keys_.size(), 1);
    waiting_weights_.insert(waiting_weights_.end(), weights, weights + count);
  }
  waiting_keys_.insert(waiting_keys_.end(), keys, keys + count);
  if (!waiting_weights_.empty()) waiting_weights_.resize(waiting_keys_.size(), 1);
  if (std::ssize(waiting_keys_) >= BlockRows(summary_)) AbsorbWaiting(workspace);
}

void Stream::AbsorbWaiting(Workspace& workspace) {
  simd::VisitDomain(domain(), [&]<class T, class Key = simd::KeyFor<T>>(T) {
    const int64_t count = std::ssize(waiting_keys_);
    Key* keys = workspace.keys.Reserve<Key>(count);
    std::ranges::transform(waiting_keys_, keys, [](int64_t key) { return static_cast<Key>(key); });
    const double* weights = waiting_weights_.empty() ? nullptr : waiting_weights_.data();
    Absorb(RankedRows<Key>{keys, weights, count}, workspace);
  });
  waiting_keys_.clear();
  waiting_weights_.clear();
}

template <class Key>
void Stream::Absorb(RankedRows<Key> rows, Workspace& workspace) {
  const int64_t entries = std::ssize(summary_) + rows.size;
  const auto sum_error = [rows](std::span<const double> sums) {
    return rows.weights != nullptr ? SumError(rows.size, simd::SumOf(sums)) : 0;
  };
  double rounding = 0;
  if (!LieBeyond(summary_, rows)) {
    const Tally tally = workspace.counter.Count(summary_, rows);
    rounding = sum_error(tally.in_gap) + sum_error(tally.on_key);
    for (size_t i = 0; i < summary_.size(); ++i) summary_[i].weight += tally.on_key[i];
    // What fell in one gap may be one new tie, so it is measured as a point.
    const Water water = Measure(tally.in_gap, workspace);
    const bool may_forget = std::ssize(summary_) >= workspace.budget.min_entries();
    CountIn(tally, may_forget ? Limit(water, workspace.budget) : 0, workspace.full_gaps);
    if (workspace.full_gaps.empty()) {
      return ChargeRounding(rounding, water.total, entries, workspace.budget);
    }
    rows = workspace.counter.Select(summary_, workspace.full_gaps, rows);
  }
  const DistinctKeys distinct = workspace.counter.Sort(rows);
  // A tally has charged for all of the rows already.
  if (rounding == 0) rounding = sum_error(distinct.weights);
  const Water water = Measure(distinct.weights, workspace);
  ChargeRounding(rounding, water.total, entries, workspace.budget);
  MergeAndPrune(distinct, water, workspace);
}

// Adds each gap's tally to it, or else lists it as full. Nothing may lie beyond the two ends.
void Stream::CountIn(Tally tally, double limit, std::vector<Gaps>& full) {
  full.clear();
  // Full gaps with no counted row between them are one range, which shortens the search for them.
  const auto list = [&](int64_t i) {
    if (tally.in_gap[i] == 0) return;
    if (full.empty() || full.back().last < i - 1 || tally.on_key[i - 1] > 0) full.push_back({i, i});
    full.back().last = i;
  };
  list(0);
  for (int64_t i = 1; i < std::ssize(summary_); ++i) {
    const double gap = summary_[i].gap + tally.in_gap[i];
    if (gap + summary_[i].slack <= limit) {
      summary_[i].gap = gap;
    } else {
      list(i);
    }
  }
  list(std::ssize(summary_));
}

// `water` measures both.
template <class Other>
void Stream::MergeAndPrune(const Other& other, Water water, Workspace& workspace) {
  const auto merge = [&](int64_t distinct_keys) {
    const Pruning pruning{Limit(water, workspace.budget),
                          distinct_keys - workspace.budget.min_entries()};
    return gbt::Merge(summary_, other, pruning, workspace.merged);
  };
  // Only a merge shows how many keys the two share, and so whether it has dropped too many.
  Merged merged = merge(std::ssize(summary_) + std::ssize(other));
  if (merged.dropped > 0 && std::ssize(merged.entries) < workspace.budget.min_entries()) {
    merged = merge(std::ssize(merged.entries) + merged.dropped);
  }
  // The stream keeps a little room to grow into, and no more.
  const size_t size = merged.entries.size();
  if (size > summary_.capacity() || 2 * size < summary_.capacity()) {
    summary_ = Summary();
    summary_.reserve(size + size / 16);
  }
  summary_.assign(merged.entries.begin(), merged.entries.end());
}

Water Stream::Measure(std::span<const double> more_points, Workspace& workspace) const {
  const size_t size = summary_.size();
  auto* weights = workspace.weights.Reserve<double>(2 * std::ssize(summary_));
  for (size_t i = 0; i < size; ++i) {
    weights[i] = summary_[i].weight;
    weights[size + i] = summary_[i].gap;
  }
  const double spread = simd::SumOf({weights + size, size});
  return FillShares(workspace.budget.shares(), spread, {{weights, size}, more_points});
}

double Stream::Limit(Water water, const Budget& budget) const {
  return budget.Limit(rows_ - missing_rows_, water, debts_);
}

// `sums` is the error of adding up a block's weights. Those sums then each join an entry, and each
// of `entries` takes part in a few additions whose results are at most the largest uncertainty.
void Stream::ChargeRounding(double sums, double total, int64_t entries, const Budget& budget) {
  if (sums == 0 && debts_.rounding == 0 && total < kExactSums) return;
  const double largest = budget.Ceiling(kRoundoff * total) + kRoundoff * debts_.excess;
  debts_ += {.rounding = sums + 2 * kRoundoff * total + 2 * static_cast<double>(entries) * largest};
}

}  // namespace gbt
