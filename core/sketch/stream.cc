#include "core/sketch/stream.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/simd/sums.h"
#include "core/simd/ties.h"
#include "core/sketch/common_key.h"
#include "core/sketch/grid_counter.h"
#include "core/table/tie_joiner.h"

namespace gbt {
namespace {

// Twice the largest relative error of one addition, which leaves room for second-order terms.
constexpr double kRoundoff = 0x1p-52;

// Whole numbers add exactly below this.
constexpr double kExactSums = 0x1p53;

// Fewer keys are as quick to search or sort, since most cells of a grid would be empty.
constexpr size_t kLeastBytesForGrid = 1 << 17;

// The rows that are worth a pass over the summary. Fewer wait, and are saved as they are.
int64_t BlockRows(const Summary& summary) {
  return std::max<int64_t>(512, 2 * std::ssize(summary));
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

// The same for sums of these rows' weights.
template <class Key>
double SumError(RankedRows<Key> rows, bool are_counts, std::span<const double> sums) {
  return are_counts ? 0 : SumError(rows.size, simd::SumOf(sums));
}

}  // namespace

struct Stream::Buffers {
  CommonKeyFilter filter;
  TieJoiner joiner;
  GridCounter grid;
  BlockCounter counter;
  Scratch keys;
  Scratch weights;
  std::vector<int32_t> full_gaps;
  Scratch merged;
};

Stream::Stream(const Budget& budget, Domain domain, Summary summary, int64_t rows,
               int64_t missing_rows, double rounding)
    : budget_(budget),
      domain_(domain),
      rows_(rows),
      missing_rows_(missing_rows),
      carried_{.rounding = rounding},
      summary_(std::move(summary)) {
  Scratch memory;
  const FairShare fair = Measure({}, memory);
  const double worst = WorstUncertainty(summary_);
  carried_.inherited = std::max(worst - std::max(Limit(fair), 0.0), 0.0);
  if (worst + 2 * rounding > budget_.Ceiling(fair.total)) {
    carried_ += {.excess = worst + 2 * rounding};
  }
}

void Stream::Prepare(Domain domain, SumScale /*scale*/, Workspace& /*workspace*/) {
  if (domain == domain_) return;
  for (Entry& entry : summary_) entry.key = PlaceIn(domain, domain_, entry.key).key;
  waiting_.ChangeKeys([&](int64_t key) { return PlaceIn(domain, domain_, key).key; });
  domain_ = domain;
}

bool Stream::wants_joined(int64_t rows, bool /*has_weights*/) const {
  return rows >= BlockRows(summary_) && (!defers_ || waiting_.size() + rows > kRunRows);
}

void Stream::Add(const Run& run, RankedRows<int32_t> ranked, Workspace& workspace) {
  AddRun(run, ranked, workspace);
}

void Stream::Add(const Run& run, RankedRows<int64_t> ranked, Workspace& workspace) {
  AddRun(run, ranked, workspace);
}

void Stream::AddAbsent(const Run& run, int64_t key, std::span<const double> terms,
                       Workspace& workspace) {
  double weight = 0;
  double rounding = 0;
  for (const double term : terms) {
    // No term is below the sum of those before it, so this is exactly what the addition loses.
    const double sum = term + weight;
    rounding += std::abs(weight - (sum - term));
    weight = sum;
  }
  CountRows(run.rows, run.missing);
  // Doubled, since adding up the losses rounds too.
  if (weight > 0) AddTie(key, weight, 2 * rounding, workspace.Get<Buffers>());
}

void Stream::Multiply(int64_t factor, Workspace& /*workspace*/) {
  for (Entry& entry : summary_) entry.key *= factor;
  waiting_.ChangeKeys([=](int64_t key) { return key * factor; });
}

void Stream::CountRows(int64_t rows, int64_t missing_rows) {
  rows_ += rows;
  missing_rows_ += missing_rows;
}

template <class Key>
void Stream::AddRun(const Run& run, RankedRows<Key> rows, Workspace& workspace) {
  CountRows(run.rows, run.missing);
  if (defers_) {
    if (run.joined == Joined::kNo && waiting_.size() + rows.size <= kRunRows)
      return waiting_.Append(rows);
    defers_ = false;
    if (waiting_.size() >= BlockRows(summary_)) AbsorbWaiting(workspace.Get<Buffers>());
  }
  if (run.joined != Joined::kNo && rows.size > 0) {
    return AbsorbJoined(rows, run.rows, run.joined == Joined::kCounts, workspace.Get<Buffers>());
  }
  if (rows.size >= BlockRows(summary_)) return AddBlock(rows, workspace.Get<Buffers>());
  if (rows.size > 0) Wait(rows, workspace.Get<Buffers>());
}

template <class Key>
void Stream::Wait(RankedRows<Key> rows, Buffers& buffers) {
  waiting_.Append(rows);
  if (waiting_.size() >= BlockRows(summary_)) AbsorbWaiting(buffers);
}

// Each step takes the rows that it is quickest for, and leaves the others to the next.
template <class Key>
void Stream::AddBlock(RankedRows<Key> rows, Buffers& buffers) {
  const int64_t size = rows.size;
  if (const auto common = buffers.filter.Remove(rows)) {
    const double rounding = rows.weights != nullptr ? SumError(common->rows, common->weight) : 0;
    AddTie(common->key, common->weight, rounding, buffers);
  }
  rows = CountOnGrid(rows, buffers);
  if (rows.size == 0) return;
  if (rows.size < BlockRows(summary_)) return Wait(rows, buffers);
  // The whole run was tried for ties as it was read.
  if (rows.size < size) return JoinAndAbsorb(rows, buffers);
  Absorb(rows, rows.weights == nullptr, buffers);
}

void Stream::AddTie(int64_t key, double weight, double rounding, Buffers& buffers) {
  if (weight != std::floor(weight)) rounding += kRoundoff * weight;
  const auto entry = std::ranges::lower_bound(summary_, key, {}, &Entry::key);
  if (entry == summary_.end() || entry->key != key) {
    const DistinctKeys tie{{&key, 1}, {&weight, 1}};
    const FairShare fair = Measure(tie.weights, buffers.weights);
    ChargeRounding(rounding, fair.total, std::ssize(summary_) + 1);
    return MergeAndPrune(tie, fair, buffers);
  }
  // This takes no pass over the summary, which small batches could not pay for.
  entry->weight += weight;
  if (rounding + carried_.rounding > 0 ||
      entry->weight + static_cast<double>(rows_) >= kExactSums) {
    carried_ += {.rounding = rounding + kRoundoff * entry->weight};
  }
}

// Counting rows into a summary that exists costs a third as much as making a new one of them.
void Stream::ExpectMergeInto(const Accumulator& target) {
  defers_ = !static_cast<const Stream&>(target).summary_.empty();
}

bool Stream::ReserveFor(const Accumulator& accumulator) {
  const auto& other = static_cast<const Stream&>(accumulator);
  if (!other.summary_.empty() || waiting_.size() + other.waiting_.size() >= BlockRows(summary_)) {
    return false;
  }
  waiting_.ReserveFor(other.waiting_);
  return true;
}

void Stream::Merge(const Accumulator& accumulator, Workspace& workspace) {
  const auto& other = static_cast<const Stream&>(accumulator);
  const bool was_empty = rows_ == 0;
  CountRows(other.rows_, other.missing_rows_);
  carried_ += other.carried_;
  if (summary_.empty()) {
    summary_ = other.summary_;
  } else if (!other.summary_.empty()) {
    Buffers& buffers = workspace.Get<Buffers>();
    // A share of the two together is at least the sum of theirs, whichever keys they have in
    // common.
    const FairShare ours = Measure({}, buffers.weights);
    const FairShare theirs = other.Measure({}, buffers.weights);
    const FairShare fair{ours.total + theirs.total, ours.share + theirs.share};
    ChargeRounding(0, fair.total, std::ssize(summary_) + std::ssize(other.summary_));
    // A much lighter summary may use up the room, as counted rows do. Otherwise its entries would
    // stay.
    const double ratio = std::min(ours.total, theirs.total) / std::max(ours.total, theirs.total);
    MergeAndPrune(other.summary_, fair, buffers, 1 - (1 - kUsualFill) * ratio);
  }
  waiting_.Append(other.waiting_);
  // An empty stream becomes an exact copy.
  if (!was_empty && !other.waiting_.empty() && waiting_.size() >= BlockRows(summary_)) {
    AbsorbWaiting(workspace.Get<Buffers>());
  }
}

std::vector<int64_t> Stream::Keys(Workspace& /*workspace*/) const {
  std::vector<int64_t> keys(waiting_.keys().begin(), waiting_.keys().end());
  for (const Entry& entry : summary_) keys.push_back(entry.key);
  return keys;
}

gbt_feature_stats Stream::Stats(Workspace& workspace) const {
  const Stream settled = Settled(workspace);
  const Summary& summary = settled.summary_;
  const double worst = WorstUncertainty(summary);
  gbt_feature_stats stats{};
  stats.rows = rows_;
  stats.missing_rows = missing_rows_;
  stats.total_weight = TotalWeight(summary);
  stats.min.dtype = stats.max.dtype = DtypeOf(domain_);
  stats.summary_size = std::ssize(summary);
  stats.is_exact = worst == 0;
  if (summary.empty()) return stats;
  stats.min = ValueFor(summary.front().key, domain_);
  stats.max = ValueFor(summary.back().key, domain_);
  stats.certified_error = (worst / 2 + settled.RoundingError()) / stats.total_weight;
  return stats;
}

void Stream::Settle(Workspace& workspace) {
  if (!waiting_.empty()) AbsorbWaiting(workspace.Get<Buffers>());
  waiting_ = {};
}

Stream Stream::Settled(Workspace& workspace) const {
  Stream copy = *this;
  copy.Settle(workspace);
  return copy;
}

double Stream::RoundingError() const {
  if (carried_.rounding == 0) return 0;
  // A query adds up the entries.
  return carried_.rounding +
         kRoundoff * static_cast<double>(summary_.size()) * TotalWeight(summary_);
}

double Stream::Weight() const {
  const std::span<const double> weights = waiting_.weights();
  return TotalWeight(summary_) +
         (weights.empty() ? static_cast<double>(waiting_.size()) : simd::SumOf(weights));
}

void Stream::AbsorbWaiting(Buffers& buffers) {
  waiting_.VisitRows(domain_, buffers.keys, [&](auto rows) { JoinAndAbsorb(rows, buffers); });
  waiting_.Clear();
}

template <class Key>
void Stream::JoinAndAbsorb(RankedRows<Key> rows, Buffers& buffers) {
  const bool are_counts = rows.weights == nullptr;
  if (const auto joined = buffers.joiner.Join(rows))
    return AbsorbJoined(*joined, rows.size, are_counts, buffers);
  Absorb(rows, are_counts, buffers);
}

// `joined` stands for at most so many rows.
template <class Key>
void Stream::AbsorbJoined(RankedRows<Key> joined, int64_t rows, bool are_counts, Buffers& buffers) {
  if (!are_counts)
    carried_ +=
        {.rounding = SumError(rows, simd::SumOf({joined.weights, joined.key_span().size()}))};
  Absorb(joined, are_counts, buffers);
}

// Returns the rows that it could not count, which may be all of them.
template <class Key>
RankedRows<Key> Stream::CountOnGrid(RankedRows<Key> rows, Buffers& buffers) {
  if (rows.key_span().size_bytes() < kLeastBytesForGrid) return rows;
  const double weight = rows.weights != nullptr
                            ? simd::SumOf({rows.weights, rows.key_span().size()})
                            : static_cast<double>(rows.size);
  const FairShare before = Measure({}, buffers.weights);
  const FairShare fair{before.total + weight, before.share + weight / budget_.shares()};
  const Pruning pruning{Limit(fair), std::ssize(summary_) - budget_.min_entries()};
  const auto result = buffers.grid.Add(summary_, rows, weight, domain_, pruning);
  if (!result) return rows;
  // With so few entries, the feature may be one that must be held exactly.
  const int64_t size = std::ssize(result->entries);
  if (size <= budget_.min_entries() && WorstUncertainty(summary_) == 0) return rows;
  const double sums = rows.weights != nullptr ? SumError(rows.size + 2 * result->cells, weight) : 0;
  ChargeRounding(sums, fair.total, std::ssize(summary_) + result->cells);
  Keep(result->entries);
  return result->others;
}

template <class Key>
void Stream::Absorb(RankedRows<Key> rows, bool are_counts, Buffers& buffers) {
  rows = CountWhatFits(rows, are_counts, buffers);
  if (rows.size == 0) return;
  const DistinctKeys distinct = buffers.counter.Sort(rows);
  const FairShare fair = Measure(distinct.weights, buffers.weights);
  ChargeRounding(SumError(rows, are_counts, distinct.weights), fair.total,
                 std::ssize(summary_) + std::ssize(distinct));
  MergeAndPrune(distinct, fair, buffers);
}

// Counts rows into the entries, and into each gap that has room for all of its own. Returns the
// others, which include any beyond the two ends.
template <class Key>
RankedRows<Key> Stream::CountWhatFits(RankedRows<Key> rows, bool are_counts, Buffers& buffers) {
  if (LieBeyond(summary_, rows)) return rows;
  const auto size = static_cast<int32_t>(summary_.size());
  const BlockCounts counts = buffers.counter.Count(summary_, rows);
  for (int32_t i = 0; i < size; ++i) summary_[i].weight += counts.on_key[i];
  // What fell in one gap may be one new tie, so it is measured as a point.
  const FairShare fair = Measure(counts.in_gap, buffers.weights);
  const double limit = size >= budget_.min_entries() ? Limit(fair) : 0;
  std::vector<int32_t>& full = buffers.full_gaps;
  full.clear();
  for (int32_t i = 0; i <= size; ++i) {
    const double added = counts.in_gap[i];
    if (i > 0 && i < size && summary_[i].gap + added + summary_[i].slack <= limit) {
      summary_[i].gap += added;
    } else if (added > 0) {
      full.push_back(i);
    }
  }
  ChargeRounding(
      SumError(rows, are_counts, counts.in_gap) + SumError(rows, are_counts, counts.on_key),
      fair.total, 2 * int64_t{size});
  return full.empty() ? RankedRows<Key>{} : buffers.counter.Select(full, rows);
}

// `fair` is the share of the weight of both summaries together.
template <class Other>
void Stream::MergeAndPrune(const Other& other, FairShare fair, Buffers& buffers, double fill) {
  const auto merge = [&](int64_t distinct_keys) {
    const Pruning pruning{Limit(fair), distinct_keys - budget_.min_entries(), fill};
    return gbt::Merge(summary_, other, pruning, buffers.merged);
  };
  // Only a merge shows how many keys the two share, and so whether it has dropped too many.
  Merged merged = merge(std::ssize(summary_) + std::ssize(other));
  if (merged.dropped > 0 && std::ssize(merged.entries) < budget_.min_entries()) {
    merged = merge(std::ssize(merged.entries) + merged.dropped);
  }
  Keep(merged.entries);
}

// The stream keeps a little room to grow into, and no more.
void Stream::Keep(std::span<const Entry> entries) {
  const size_t size = entries.size();
  if (size > summary_.capacity() || 2 * size < summary_.capacity()) {
    summary_ = Summary();
    summary_.reserve(size + size / 16);
  }
  summary_.assign(entries.begin(), entries.end());
}

// Deals the summary's weight and `more_points` into the budget's shares.
FairShare Stream::Measure(std::span<const double> more_points, Scratch& memory) const {
  const size_t size = summary_.size();
  auto* weights = memory.Reserve<double>(2 * std::ssize(summary_));
  for (size_t i = 0; i < size; ++i) {
    weights[i] = summary_[i].weight;
    weights[size + i] = summary_[i].gap;
  }
  const double in_gaps = simd::SumOf({weights + size, size});
  return DealIntoShares(budget_.shares(), in_gaps, {{weights, size}, more_points});
}

double Stream::Limit(FairShare fair) const {
  return budget_.Limit(rows_ - missing_rows_, fair, carried_);
}

// `sums` is the error of adding up a block's weights. Those sums then each join an entry, and each
// of `entries` takes part in a few additions whose results are at most the largest uncertainty.
void Stream::ChargeRounding(double sums, double total, int64_t entries) {
  if (sums == 0 && carried_.rounding == 0 && total < kExactSums) return;
  const double largest = budget_.Ceiling(kRoundoff * total) + kRoundoff * carried_.excess;
  carried_ +=
      {.rounding = sums + 2 * kRoundoff * total + 2 * static_cast<double>(entries) * largest};
}

}  // namespace gbt
