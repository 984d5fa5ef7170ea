// Reading ranks and quantiles off a summary. Each answer is within half of its worst uncertainty.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/schema/comparison.h"
#include "core/sketch/summary.h"

namespace gbt {

// The truth is within `error` of `value`, but for rounding.
struct Estimate {
  double value = 0;
  double error = 0;
};

// Borrows the summary.
class RankIndex {
 public:
  // `rounding` bounds how far floating-point sums have moved its ranks.
  RankIndex(const Summary& summary, double rounding);

  // The smallest key whose cumulative weight exceeds this fraction of the total, or else the
  // maximum. The summary is not empty.
  int64_t Quantile(double fraction) const;

  // That key's entry, found by a walk from one that is no later. It suits many rising fractions.
  size_t QuantileEntry(double fraction, size_t from) const;

  // The weight <= an entry's key.
  double RankAt(size_t entry) const { return cumulative_[entry] + summary_[entry].slack / 2; }

  // The weight <= any value that has reached just so many entries.
  Estimate RankPast(size_t entries) const {
    if (entries == 0) return {};
    return {midpoints_[entries - 1],
            entries < summary_.size() ? summary_[entries].uncertainty() / 2 : 0};
  }

  double total() const { return cumulative_.back(); }

  // The weight <= the input that has this key.
  double Rank(int64_t key, const Comparison& comparison) const;

 private:
  auto IsBefore(double fraction) const;

  const Summary& summary_;
  double rounding_;
  std::vector<double> cumulative_;  // The least weight <= each entry.
  std::vector<double> midpoints_;  // The best guess of the weight <= a value just above each entry.
};

}  // namespace gbt
