#pragma once

#include "core/simd/loop_nest.h"

namespace gbt::simd {

// Runs a nest whose inner loops stay within a vector on both sides, with one shuffle for many
// blocks: reversals, small strides, reordered channels and fills. Returns false, having done
// nothing, where this target would gain nothing by it. There must be a loop. Each one's out_step
// must be positive, and step over all that the loops inside it write.
bool TryCopyShuffled(const LoopNest& nest);

}  // namespace gbt::simd
