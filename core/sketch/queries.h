// Reading ranks and quantiles off a summary. Each answer is within half of its worst uncertainty.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/sketch/summary.h"
#include "core/schema/domain.h"

namespace gbt {

// Borrows the summary.
class RankIndex {
 public:
  explicit RankIndex(const Summary& summary);

  // The smallest key whose cumulative weight exceeds numerator / denominator of the total, or else
  // the maximum. The summary is not empty.
  int64_t Quantile(double numerator, double denominator) const;

  // The weight <= the input that has this key.
  double Rank(int64_t key, const Comparison& comparison) const;

 private:
  const Summary& summary_;
  std::vector<double> cumulative_;  // The least weight <= each entry.
  std::vector<double> midpoints_;  // The best guess of the weight <= a value just above each entry.
};

}  // namespace gbt
