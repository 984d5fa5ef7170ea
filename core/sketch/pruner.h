#pragma once

#include <algorithm>
#include <cstdint>

#include "core/sketch/summary.h"

namespace gbt {

// Takes entries in order, and folds each into the gap of the next where that has room.
class Pruner {
 public:
  Pruner(Pruning pruning, Entry* kept) : pruning_(pruning), first_(kept), end_(kept) {}

  // Whether there is room is a toss-up, so this does not branch on it.
  void Push(Entry entry) {
    const double room = Room(entry);
    const int64_t folds = last_ <= room ? 1 : 0;
    const double folded = last_ <= room ? last_ : 0;
    last_ = folded + (entry.gap + entry.weight);
    entry.gap += folded;
    dropped_ += folds;
    end_ -= folds;
    *end_++ = entry;
  }

  // Pushes the key at `next`, and those before `end` for as long as each takes in the last. Returns
  // where it stopped. In a long run of keys, this is much quicker than one at a time.
  size_t PushWhileFolding(const DistinctKeys& keys, size_t next, size_t end, double slack) {
    const Entry entry{keys.keys[next], keys.weights[next], 0, slack};
    Push(entry);
    const double room = Room(entry);
    const size_t first = ++next;
    end = std::min<size_t>(end, first + std::max<int64_t>(pruning_.spare - dropped_, 0));
    double gap = end_[-1].gap;
    for (; next + 8 <= end; next += 8) {
      const double* w = &keys.weights[next - 1];
      const double eight = ((w[0] + w[1]) + (w[2] + w[3])) + ((w[4] + w[5]) + (w[6] + w[7]));
      if (gap + eight > room) break;
      gap += eight;
    }
    for (; next < end && gap + keys.weights[next - 1] <= room; ++next)
      gap += keys.weights[next - 1];
    end_[-1] = {keys.keys[next - 1], keys.weights[next - 1], gap, slack};
    last_ = gap + keys.weights[next - 1];
    dropped_ += static_cast<int64_t>(next - first);
    return next;
  }

  Merged result() const { return {{first_, end_}, dropped_}; }

 private:
  // The weight that may join the entry's gap. The minimum always stays.
  double Room(Entry entry) const {
    if (dropped_ >= pruning_.spare || end_ - first_ < 2) [[unlikely]]
      return -1;
    return pruning_.fill * (pruning_.limit - entry.slack) - entry.gap;
  }

  Pruning pruning_;
  Entry* first_;
  Entry* end_;
  double last_ = 0;  // The gap and weight of the last entry.
  int64_t dropped_ = 0;
};

}  // namespace gbt
