#include "core/sketch/summary.h"

#include <algorithm>

namespace gbt {
namespace {

// Pruning uses this share of an entry's room. The rest lets later rows be counted into its gap,
// even if they fall there a little more often than the earlier ones did.
constexpr double kFill = 0.7;

// Takes entries in order, and folds each into the gap of the next where that has room.
class Pruner {
 public:
  Pruner(Pruning pruning, Entry* kept) : pruning_(pruning), first_(kept), end_(kept) {}

  // Whether there is room is a toss-up, so this does not branch on it.
  void Push(Entry entry) {
    const double room = Room(entry, 1);
    const int64_t folds = last_ <= room ? 1 : 0;
    const double folded = last_ <= room ? last_ : 0;
    last_ = folded + (entry.gap + entry.weight);
    entry.gap += folded;
    dropped_ += folds;
    end_ -= folds;
    *end_++ = entry;
  }

  // Pushes `count` entries that are already folded into one, if the last would fold into it too.
  bool PushFolded(Entry entry, int64_t count) {
    if (last_ > Room(entry, count)) return false;
    Push(entry);
    dropped_ += count - 1;
    return true;
  }

  Merged result() const { return {{first_, end_}, dropped_}; }

 private:
  // The weight that may join the entry's gap, if that drops so many. The minimum always stays.
  double Room(Entry entry, int64_t drops) const {
    if (dropped_ + drops > pruning_.spare || end_ - first_ < 2) [[unlikely]]
      return -1;
    return kFill * (pruning_.limit - entry.slack) - entry.gap;
  }

  Pruning pruning_;
  Entry* first_;
  Entry* end_;
  double last_ = 0;  // The gap and weight of the last entry.
  int64_t dropped_ = 0;
};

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
  while (has(next)) {
    // Most keys of a long run are dropped, so they go eight at a time.
    for (; has(next + 7); next += 8) {
      const double* w = &other.weights[next];
      const double gap = ((w[0] + w[1]) + (w[2] + w[3])) + ((w[4] + w[5]) + w[6]);
      if (!pruner.PushFolded({other.keys[next + 7], w[7], gap, uncertainty}, 8)) break;
    }
    for (const size_t end = next + 8; next < end && has(next); ++next) {
      pruner.Push({other.keys[next], other.weights[next], 0, uncertainty});
    }
  }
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
