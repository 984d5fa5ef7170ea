// Choosing the boundaries of balanced buckets. docs/guarantee.md gives the method.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/cuts/midway.h"

namespace gbt {

// Neighbouring values that no boundary may part.
struct ValueGroup {
  double weight;
  Interval after;  // Where a boundary after them would lie. The last group's has only `below`.
};

// A group counts as at least this share of the total weight.
inline constexpr double kLeastMass = 1e-290;

struct BalancedCut {
  int64_t buckets;
  Domain domain;
  bool midway;  // Whether a boundary lies inside its interval, or at the lower end.

  // The bits of entropy that it may fall short of the best cut of these groups. This is half of the
  // promise, which leaves the rest for the logarithm's error and for what the groups hide.
  double tolerance = 0.005;
};

// The boundaries' keys, for groups in increasing order. The last is the greatest value.
std::vector<int64_t> CutBalanced(std::span<const ValueGroup> groups, const BalancedCut& cut);

}  // namespace gbt
