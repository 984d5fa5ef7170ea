#pragma once

#include <initializer_list>
#include <span>

namespace gbt {

struct Water {
  double total;  // Of all the weight.
  double level;
};

// Deals weight into `shares` >= 1 shares as evenly as ties allow: a point heavier than the level
// takes a share of its own, and the other points and the `spread` weight fill the remaining shares
// to the level. The level is zero if there is nothing to fill them with, and adding weight never
// lowers it.
Water FillShares(double shares, double spread,
                 std::initializer_list<std::span<const double>> points);

}  // namespace gbt
