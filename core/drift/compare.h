// How far one feature has moved from its baseline.
#pragma once

#include <cstdint>

#include "core/drift/sketched.h"
#include "gbtkit/drift.h"

namespace gbt {

// All but the name. The two are comparable, and the PSI is over at most `buckets` of the baseline.
gbt_drift DriftBetween(const Sketched& sketch, const Sketched& baseline, int64_t buckets);

}  // namespace gbt
