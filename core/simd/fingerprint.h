// Telling whether two sets of rows are the same, whatever their order.
#pragma once

#include <cstdint>

#include "core/simd/keys.h"

namespace gbt::simd {

struct Digest {
  // The sum of a hash of each value with its weight, so that of two sets is the sum of theirs. A
  // value hashes alike in every domain that a feature can widen to. Zeros hash to zero, since a
  // sparse matrix does not list them.
  uint64_t fingerprint;
  int64_t min_key;  // INT64_MAX for no rows.
};

// `keys` are the domain's. `weights` is null where each is 1.
Digest DigestOf(const void* keys, const double* weights, int64_t count, Domain domain);

}  // namespace gbt::simd
