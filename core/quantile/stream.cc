#include "core/quantile/stream.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/checked.h"
#include "core/simd/sums.h"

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

// Whether all keys lie past one end of the summary, as in ordered input, so none can be counted.
template <class Key>
bool LieBeyond(const Summary& summary, std::span<const Key> keys) {
  if (summary.empty()) return true;
  const int64_t min = summary.front().key;
  const int64_t max = summary.back().key;
  return std::ranges::all_of(keys, [=](Key key) { return key > max; }) ||
         std::ranges::all_of(keys, [=](Key key) { return key < min; });
}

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
  if (rows.size >= BlockRows(summary_)) return Absorb(rows, workspace);
  Wait(rows.keys, rows.weights, rows.size, workspace);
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
    // Ties are known only once the two are side by side, so pruning takes a second pass.
    gbt::Merge(summary_, other.summary_, Pruning{}, workspace.merged);
    summary_.swap(workspace.merged);
    const Water water = Measure({}, workspace);
    ChargeRounding(0, water.total, std::ssize(summary_), workspace.budget);
    MergeAndPrune(Summary{}, water, workspace);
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
  const double sums = rows.weights == nullptr
                          ? 0
                          : kRoundoff * static_cast<double>(rows.size) *
                                simd::SumOf({rows.weights, rows.weights + rows.size});
  Water water{};
  if (!LieBeyond(summary_, std::span(rows.keys, rows.size))) {
    const Tally tally = workspace.counter.Count(summary_, rows);
    for (size_t i = 0; i < summary_.size(); ++i) summary_[i].weight += tally.on_key[i];
    // What fell in one gap may be one new tie, so it is measured as a point.
    water = Measure(tally.in_gap, workspace);
    const bool may_forget = std::ssize(summary_) >= workspace.budget.min_entries();
    CountIn(tally, may_forget ? Limit(water, workspace.budget) : 0, workspace.full_gaps);
    if (workspace.full_gaps.empty()) {
      return ChargeRounding(sums, water.total, entries, workspace.budget);
    }
    rows = workspace.counter.Select(summary_, workspace.full_gaps, rows);
  }
  const DistinctKeys distinct = workspace.counter.Sort(rows);
  water = Measure(distinct.weights, workspace);
  ChargeRounding(sums, water.total, entries, workspace.budget);
  MergeAndPrune(distinct, water, workspace);
}

// Adds each gap's tally to it, or else lists it as full. Nothing may lie beyond the two ends.
void Stream::CountIn(Tally tally, double limit, std::vector<int64_t>& full_gaps) {
  full_gaps.clear();
  if (tally.in_gap.front() > 0) full_gaps.push_back(0);
  for (int64_t i = 1; i < std::ssize(summary_); ++i) {
    const double gap = summary_[i].gap + tally.in_gap[i];
    if (gap + summary_[i].slack <= limit) {
      summary_[i].gap = gap;
    } else if (tally.in_gap[i] > 0) {
      full_gaps.push_back(i);
    }
  }
  if (tally.in_gap.back() > 0) full_gaps.push_back(std::ssize(summary_));
}

// `other` shares no key with the summary, and `water` measures both.
template <class Other>
void Stream::MergeAndPrune(const Other& other, Water water, Workspace& workspace) {
  const auto entries = static_cast<int64_t>(summary_.size() + other.size());
  const Pruning pruning{Limit(water, workspace.budget), entries - workspace.budget.min_entries()};
  gbt::Merge(summary_, other, pruning, workspace.merged);
  // The stream keeps a little room to grow into, and no more.
  const size_t size = workspace.merged.size();
  if (size > summary_.capacity() || 2 * size < summary_.capacity()) {
    summary_ = Summary();
    summary_.reserve(size + size / 16);
  }
  summary_ = workspace.merged;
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
