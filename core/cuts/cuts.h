// Choosing the boundaries of balanced buckets. docs/guarantee.md gives the method.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/schema/domain.h"

namespace gbt {

// Neighbouring values that no boundary may part, by the keys of their ends.
struct ValueGroup {
  int64_t least;
  int64_t greatest;
  double weight;
};

// A group counts as at least this share of the total weight.
inline constexpr double kLeastMass = 1e-290;

struct BalancedCut {
  int64_t buckets;
  Domain domain;
  bool midway;  // Whether a boundary lies between two groups, or at the top of the lower.

  // The bits of entropy that it may fall short of the best cut of these groups. This is half of the
  // promise, which leaves the rest for the logarithm's error and for what the groups hide.
  double tolerance = 0.005;
};

// The boundaries' keys, for groups in increasing order. The last is the greatest key of all.
std::vector<int64_t> CutBalanced(std::span<const ValueGroup> groups, const BalancedCut& cut);

}  // namespace gbt
