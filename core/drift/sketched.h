// One feature's sketch, as the measures of drift read it.
#pragma once

#include <cstdint>

#include "core/accumulator/feature.h"
#include "core/categories/category_sketch.h"
#include "core/schema/schema.h"
#include "core/sketch/stream.h"

namespace gbt {

// Borrows a feature that nothing else uses, and settles its waiting rows.
class Sketched {
 public:
  Sketched(const Feature& feature, gbt_unit unit, Workspace& workspace);

  gbt_unit unit() const { return unit_; }
  const HeldType& type() const { return feature_.type; }
  const gbt_feature_stats& stats() const { return stats_; }
  bool has_weight() const { return stats_.total_weight > 0; }

  // For a numeric feature.
  const Stream& stream() const { return feature_.As<Stream>(); }

  // The value of an entry of its summary. An integer comes as one, whatever type holds it.
  Number value(size_t entry) const;

  // For a categorical feature.
  const CategoryCounts& counts() const { return feature_.As<CategorySketch>().counts(); }

  // Bounds the rounding in a measure of its categories, as a share of the total. A measure takes up
  // to four sums of weights.
  double category_rounding() const { return 4 * feature_.As<CategorySketch>().RoundingShare(); }

 private:
  const Feature& feature_;
  gbt_unit unit_;
  gbt_feature_stats stats_;
};

// The feature of `other` that matches this one. Refuses one of another kind or clock, or with other
// missing values. `source` names the other in messages.
int64_t ComparableFeature(const Schema& schema, int64_t feature, const Schema& other,
                          const char* source);

}  // namespace gbt
