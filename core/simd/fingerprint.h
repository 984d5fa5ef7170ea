// A hash of a set of rows that does not depend on their order.
#pragma once

#include <cstdint>

#include "core/simd/keys.h"

namespace gbt::simd {

// The sum of a hash of each value with its weight, so that of two sets of rows is the sum of
// theirs. A value hashes alike in every domain that holds it. Zeros hash to zero,
// since a sparse matrix does not list them. `keys` are the domain's, and `weights` is null where
// each is 1. With `are_counts`, each says how many rows of weight 1 have its key.
uint64_t Fingerprint(const void* keys, const double* weights, int64_t count, Domain domain,
                     bool are_counts);

}  // namespace gbt::simd
