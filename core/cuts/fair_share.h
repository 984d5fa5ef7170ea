// Dealing weight into even shares, where some of it cannot be divided. This is "water filling".
#pragma once

#include <initializer_list>
#include <span>

namespace gbt {

struct FairShare {
  double total;  // Of all the weight.
  double share;  // What each share gets, but for those that a heavier point takes.
};

// Deals weight into `shares` >= 1 shares. Each of `points` is indivisible, and one that is heavier
// than a share takes one to itself. The other points and the `divisible` weight fill the rest
// evenly. The share is zero if there is nothing to fill them with. Adding weight never lowers it.
FairShare DealIntoShares(double shares, double divisible,
                         std::initializer_list<std::span<const double>> points);

}  // namespace gbt
