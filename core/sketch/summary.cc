#include "core/sketch/summary.h"

#include <algorithm>

#include "core/sketch/pruner.h"

namespace gbt {
namespace {

// Pushes the entries of `other` from `next` on whose keys are at most `last_key`, and returns where
// they end. They lie in a gap of the first input, and so anywhere in its `uncertainty`.
size_t PushRun(const Summary& other, size_t next, int64_t last_key, double uncertainty,
               Pruner& pruner) {
  for (; next < other.size() && other[next].key <= last_key; ++next) {
    Entry entry = other[next];
    entry.slack += uncertainty;
    pruner.Push(entry);
  }
  return next;
}

size_t PushRun(const DistinctKeys& other, size_t next, int64_t last_key, double uncertainty,
               Pruner& pruner) {
  const auto has = [&](size_t i) { return i < other.size() && other.keys[i] <= last_key; };
  if (has(next + 7)) {
    const size_t end = std::ranges::upper_bound(other.keys, last_key) - other.keys.begin();
    while (next < end) next = pruner.PushWhileFolding(other, next, end, uncertainty);
  }
  for (; has(next); ++next) pruner.Push({other.keys[next], other.weights[next], 0, uncertainty});
  return next;
}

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
[[gnu::flatten]] Merged Merge(const Summary& summary, const Other& other, Pruning pruning,
                              Scratch& memory) {
  Pruner pruner(pruning, memory.Reserve<Entry>(std::ssize(summary) + std::ssize(other)));
  size_t next = 0;
  for (Entry entry : summary) {
    if (next < other.size() && other[next].key < entry.key) {
      next = PushRun(other, next, entry.key - 1, entry.uncertainty(), pruner);
    }
    if (next < other.size() && other[next].key == entry.key) {
      const Entry twin = other[next++];
      entry = {entry.key, entry.weight + twin.weight, entry.gap + twin.gap,
               entry.slack + twin.slack};
    } else if (next < other.size()) {
      entry.slack += other[next].uncertainty();
    }
    pruner.Push(entry);
  }
  PushRun(other, next, INT64_MAX, 0, pruner);
  return pruner.result();
}

template Merged Merge(const Summary&, const Summary&, Pruning, Scratch&);
template Merged Merge(const Summary&, const DistinctKeys&, Pruning, Scratch&);

}  // namespace gbt
