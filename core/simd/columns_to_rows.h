#pragma once

#include "core/simd/loop_nest.h"

namespace gbt::simd {

// Transposes blocks of 1, 2, 4 or 8 bytes, from long columns into short rows. Loop 0 goes down the
// columns and is contiguous in the input; loop 1 goes across them and is contiguous in the output.
// Both turn at least twice. The nest is used up.
void ColumnsToRows(LoopNest& nest);

}  // namespace gbt::simd
