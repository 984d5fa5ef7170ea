// Placing a boundary between two values, so that noise in either does not carry it across.
#pragma once

#include <cstdint>

#include "core/schema/domain.h"

namespace gbt {

// The keys of two values, with below < above.
struct Interval {
  // Whether a sketch has dropped values between the two, and if so on which side of them to cut.
  enum class Dropped : uint8_t { kNone, kAboveCut, kBelowCut };

  int64_t below;
  int64_t above;
  Dropped dropped = Dropped::kNone;
};

// A key that is at least `below` and less than `above`: midway between the two, or between one of
// them and the dropped values. Where the two differ as float32, so do it and `above`. An infinity
// counts as the largest finite value.
int64_t Midway(Interval interval, Domain domain);

}  // namespace gbt
