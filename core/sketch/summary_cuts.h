// From a summary to boundaries.
#pragma once

#include <cstdint>

#include "core/accumulator/method.h"
#include "core/sketch/stream.h"
#include "gbtkit/quantile.h"

namespace gbt {

// As gbt_cut_mode describes, for a stream that has no rows waiting.
FeatureBuckets BucketsOf(const Stream& stream, const HeldType& type, gbt_cut_mode mode,
                         int64_t buckets, const CutRules& rules);

}  // namespace gbt
