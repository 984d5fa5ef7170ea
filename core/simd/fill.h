#pragma once

#include "core/simd/loop_nest.h"

namespace gbt::simd {

// Runs a nest whose innermost loop repeats one block, of 1, 2, 4, 8 or 16 bytes, over a cache line
// or more of contiguous output.
void Fill(const LoopNest& nest);

}  // namespace gbt::simd
