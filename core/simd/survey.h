// A quick look at many values, which usually settles what other types could hold them.
#pragma once

#include <cstdint>

#include "core/simd/keys.h"

namespace gbt::simd {

struct Survey {
  bool any_negative;
  bool any_fraction;

  // Without this, each value that is whole is a float64, an int64 and, unless negative, a uint64.
  bool any_large;
};

// `keys` are the domain's. There is at least one, and they need no padding.
Survey SurveyKeys(const void* keys, int64_t count, Domain domain);

}  // namespace gbt::simd
