// Placing a boundary between two values, so that noise in either does not carry it across.
#pragma once

#include <cstdint>

#include "core/schema/domain.h"

namespace gbt {

// Both take keys with below < above, and count an infinity as the largest finite value.

// At least `below`, and less than `above`. Where the two differ as float32, so do it and `above`.
int64_t Midway(int64_t below, int64_t above, Domain domain);

// The key that lies `fraction` of the way from `below` to `above`, by value.
int64_t PartWay(int64_t below, int64_t above, double fraction, Domain domain);

}  // namespace gbt
