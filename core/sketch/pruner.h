#pragma once

#include <cstdint>

#include "core/sketch/summary.h"

namespace gbt {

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
    return pruning_.fill * (pruning_.limit - entry.slack) - entry.gap;
  }

  Pruning pruning_;
  Entry* first_;
  Entry* end_;
  double last_ = 0;  // The gap and weight of the last entry.
  int64_t dropped_ = 0;
};

}  // namespace gbt
