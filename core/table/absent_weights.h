// The weight of the rows that each column of a sparse matrix leaves out, with no rounding.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/table/table.h"

namespace gbt {

// It is the total less that of the stored rows, and in floating point a heavy stored row would wipe
// out light absent ones. So each feature has a fixed-point number, as wide as these weights need.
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
  double each_ = 1;    // What every row weighs, where there are no words.
  int low_bit_ = 0;    // The lowest word counts this power of two.
  int64_t width_ = 0;  // Words per feature.
  std::vector<uint64_t> words_;
};

}  // namespace gbt
