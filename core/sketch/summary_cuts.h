// From a summary to boundaries.
#pragma once

#include <cstdint>

#include "core/cuts/cuts.h"
#include "core/schema/held_type.h"
#include "core/sketch/summary.h"
#include "gbtkit/quantile.h"

namespace gbt {

// As gbt_cut_mode describes. `rounding` bounds how far floating-point sums have moved the ranks.
// The keys are of type.cut_domain().
Cut CutSummary(const Summary& summary, double rounding, const HeldType& type, gbt_cut_mode mode,
               int64_t buckets, const CutRules& rules);

}  // namespace gbt
