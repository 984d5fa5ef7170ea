// Choosing the boundaries of balanced buckets. docs/guarantee.md gives the method.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/cuts/limits.h"
#include "core/cuts/midway.h"

namespace gbt {

// Neighbouring values that no boundary may part.
struct ValueGroup {
  double weight;
  Interval after;  // Where a boundary after them would lie. The last group's has only `below`.
};

// A group counts as at least this share of the total weight.
inline constexpr double kLeastMass = 1e-290;

// What a feature's spec asks of its balanced buckets.
struct CutRules {
  // Boundaries that it must have, fewer than the buckets. They are increasing keys of the cut's
  // domain, each the greatest that lies below its cut.
  std::vector<int64_t> forced;
  double min_weight = 0;  // Of a bucket, unless forced cuts leave it less.
};

// A feature's boundaries. Each ends a bucket, which is empty if the boundary repeats the last.
struct Cut {
  std::vector<int64_t> keys;
  std::vector<double> shares;  // Of the weight, in each of those buckets. All 0 if there is none.

  bool operator==(const Cut&) const = default;
};

struct BalancedCut {
  int64_t buckets;
  Domain domain;
  bool midway;  // Whether a boundary lies inside its interval, or at the lower end.

  // The bits of entropy that it may fall short of the best cut of these groups. This is half of the
  // promise, which leaves the rest for the logarithm's error and for what the groups hide.
  double tolerance = 0.005;

  // Where the groups' weights are estimates and the rules have a least weight, one for each group.
  std::span<const CertainWeight> certain = {};
};

// For groups in increasing order, none of which spans a forced cut. The last boundary is the
// greatest value, or else the key after the last forced cut, or that cut again if it has none.
Cut CutBalanced(std::span<const ValueGroup> groups, const BalancedCut& cut, const CutRules& rules);

}  // namespace gbt
