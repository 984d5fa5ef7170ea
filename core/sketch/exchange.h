// Streams to and from summaries in TensorFlow's terms: cumulative min and max ranks.
#pragma once

#include <vector>

#include "core/accumulator/feature.h"
#include "core/buckets/boundaries.h"
#include "core/sketch/stream.h"
#include "gbtkit/quantile.h"

namespace gbt {

// Owns what a gbt_summary points to.
class ExportedSummary {
 public:
  ExportedSummary() = default;
  explicit ExportedSummary(const Stream& stream);  // It has no rows waiting.

  gbt_summary View() const;

 private:
  Boundaries values_;
  std::vector<double> ranks_;
  int64_t rows_ = 0;
  int64_t missing_rows_ = 0;
  double rounding_ = 0;
};

// Refuses a summary that is malformed or contradicts itself by more than rounding can.
Feature ImportSummary(const gbt_summary& summary, int64_t feature, const Budget& budget);

}  // namespace gbt
