// The distance between two sketches that both have weight. docs/drift.md proves the bounds.
#pragma once

#include "core/drift/sketched.h"
#include "core/sketch/queries.h"

namespace gbt {

// In both, the error includes rounding.
Estimate KolmogorovSmirnov(const Sketched& a, const Sketched& b);
Estimate TotalVariation(const Sketched& a, const Sketched& b);

}  // namespace gbt
