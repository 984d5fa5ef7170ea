// A sketch's weight in each bucket of a bucketizer. docs/drift.md proves the bound on its error.
#pragma once

#include <cstdint>
#include <span>

#include "core/buckets/bucketizer.h"
#include "core/drift/sketched.h"
#include "gbtkit/drift.h"

namespace gbt {

// The feature is comparable to the sketch, and has a bucket for each of `weights`.
gbt_weights_apart WeighBuckets(const Sketched& sketch, const Bucketizer& bucketizer,
                               int64_t feature, std::span<double> weights);

}  // namespace gbt
