// Which partitions of a row of weights a feature's rules allow.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace gbt {

// Where the buckets start and end: 0, ..., the number of weights.
using Edges = std::vector<int64_t>;

// A bucket may fall short of the least weight by this part of it, since sums round.
inline constexpr double kForgivenShortfall = 1e-9;

// What is certain of one of a row of estimated weights.
struct CertainWeight {
  double weight;  // Lies before the edge that follows it, and no earlier one counts it.
  double doubt;  // Is counted by it or by later ones, but may lie before the edge that precedes it.
};

struct Limits {
  // Edges that every partition has, the two ends among them. Each pair encloses a stretch.
  Edges fixed;

  // For each start, the first end that makes a bucket heavy enough. It never falls along a stretch,
  // and lies past the stretch if there is none. Empty if any bucket will do.
  std::vector<int64_t> first_end;

  int64_t FirstEnd(int64_t start) const { return first_end.empty() ? start + 1 : first_end[start]; }

  // Makes each bucket weigh at least `least`, but for a whole stretch that is lighter.
  void RequireWeight(std::span<const CertainWeight> weights, double least);

  bool Allows(const Edges& edges) const;
};

}  // namespace gbt
