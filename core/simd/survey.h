// A quick look at many values, which usually settles what other types could hold them.
#pragma once

#include <cstdint>

#include "core/simd/keys.h"

namespace gbt::simd {

struct Survey {
  bool any_negative;
  bool any_fraction;
  bool any_large;  // Of a magnitude of 2^53 or more.
};

// `keys` are the domain's. There is at least one, and they need no padding.
Survey SurveyKeys(const void* keys, int64_t count, Domain domain);

}  // namespace gbt::simd
