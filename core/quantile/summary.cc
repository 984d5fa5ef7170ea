#include "core/quantile/summary.h"

#include <algorithm>

namespace gbt {
namespace {

// Pruning uses this share of an entry's room. The rest lets later rows be counted into its gap,
// even if they fall there a little more often than the earlier ones did.
constexpr double kFill = 0.7;

// Takes entries in order, and folds each into the gap of the next where that has room.
class Pruner {
 public:
  Pruner(Pruning pruning, Summary& kept) : pruning_(pruning), kept_(kept) { kept_.clear(); }

  void Push(Entry entry) {
    const double joined = last_.gap + (last_.weight + entry.gap);
    if (joined <= kFill * (pruning_.limit - entry.slack) && pruning_.spare > 0 && pushed_ > 1) {
      entry.gap = joined;
      --pruning_.spare;
    } else {
      Finish();
    }
    last_ = entry;
    ++pushed_;
  }

  void Finish() {
    // A copy, since a reference to `last_` would force it out of registers.
    const Entry last = last_;
    if (pushed_ > 0) kept_.push_back(last);
  }

 private:
  Pruning pruning_;
  Summary& kept_;
  Entry last_{};
  int64_t pushed_ = 0;
};

}  // namespace

double TotalWeight(const Summary& summary) {
  double total = 0;
  for (const Entry& entry : summary) total += entry.gap + entry.weight;
  return total;
}

double WorstUncertainty(const Summary& summary) {
  double worst = 0;
  for (const Entry& entry : summary) worst = std::max(worst, entry.uncertainty());
  return worst;
}

template <class Other>
[[gnu::flatten]] void Merge(const Summary& summary, const Other& other, Pruning pruning,
                            Summary& merged) {
  Pruner pruner(pruning, merged);
  // An entry that falls in a gap of the other input may lie anywhere in that gap's weight.
  const auto push_into_gap = [&](Entry entry, double uncertainty) {
    entry.slack += uncertainty;
    pruner.Push(entry);
  };
  const size_t size = other.size();
  size_t next = 0;
  for (const Entry& entry : summary) {
    for (; next < size && other[next].key < entry.key; ++next) {
      push_into_gap(other[next], entry.uncertainty());
    }
    if (next < size && other[next].key == entry.key) {
      const Entry twin = other[next++];
      pruner.Push(
          {entry.key, entry.weight + twin.weight, entry.gap + twin.gap, entry.slack + twin.slack});
    } else {
      push_into_gap(entry, next < size ? other[next].uncertainty() : 0);
    }
  }
  for (; next < size; ++next) pruner.Push(other[next]);
  pruner.Finish();
}

template void Merge(const Summary&, const Summary&, Pruning, Summary&);
template void Merge(const Summary&, const DistinctKeys&, Pruning, Summary&);

}  // namespace gbt
