// The weight of the rows that each column of a sparse matrix leaves out, with no rounding.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/exact_sum.h"
#include "core/table/table.h"

namespace gbt {

// It is the total less that of the stored rows, and in floating point a heavy stored row would wipe
// out light absent ones. So these sums are exact.
class AbsentWeights {
 public:
  // For checked weights.
  explicit AbsentWeights(const Table& table);

  // Takes out stored rows, each once. Calls for different features may run side by side.
  void Remove(int64_t feature, std::span<const double> weights);

  // Replaces `terms` with increasing positive numbers whose exact sum is the weight of the
  // feature's absent rows, of which there are `rows`.
  void Terms(int64_t feature, int64_t rows, std::vector<double>& terms) const;

 private:
  double each_ = 1;  // What every row weighs, where they all weigh the same.

  // Otherwise the total, and the stored weight of each feature in turn.
  SumScale scale_;
  WideSum total_{};
  std::vector<Word> stored_;
};

}  // namespace gbt
