// A weighted Greenwald-Khanna summary. docs/guarantee.md proves what it promises.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/scratch.h"

namespace gbt {

// Ranks are kept as differences, so that every update adds weights and none subtracts them. With C
// the sum of `gap` and `weight` over the entries up to this one, the true weight <= key is between
// C and C + slack, and the true weight strictly between the previous key and this one is at most
// gap + slack.
struct Entry {
  int64_t key;
  double weight;  // Known to lie at the key. Positive.
  double gap;     // Known to lie below the key, and not counted by an earlier entry.
  double slack;   // Counted by later entries, though it may lie below the key.

  double uncertainty() const { return gap + slack; }
};

// By increasing key. The first is the minimum, with no gap or slack, and the last is the maximum,
// with no slack.
using Summary = std::vector<Entry>;

double TotalWeight(const Summary& summary);

// Zero for an exact summary. Queries are off by at most half of this.
double WorstUncertainty(const Summary& summary);

// Increasing keys, each with all of its weight.
struct DistinctKeys {
  std::span<const int64_t> keys;
  std::span<const double> weights;

  size_t size() const { return keys.size(); }
  Entry operator[](size_t i) const { return {keys[i], weights[i], 0, 0}; }
};

// Pruning uses this share of an entry's room. The rest lets later rows be counted into its gap,
// even if they fall there a little more often than the earlier ones did.
inline constexpr double kUsualFill = 0.7;

// How far a merge may thin its result.
struct Pruning {
  double limit;   // No entry's uncertainty is raised past this.
  int64_t spare;  // At most this many entries are dropped.
  double fill = kUsualFill;
};

struct Merged {
  std::span<const Entry> entries;
  int64_t dropped;
};

// The summary of both inputs, in `memory`. Other is Summary or DistinctKeys.
template <class Other>
Merged Merge(const Summary& summary, const Other& other, Pruning pruning, Scratch& memory);

}  // namespace gbt
