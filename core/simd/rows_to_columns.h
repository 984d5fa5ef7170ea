#pragma once

#include "core/simd/loop_nest.h"

namespace gbt::simd {

// Transposes blocks of 1, 2, 4 or 8 bytes, from rows of any width into long columns. Loop 0 goes
// down the rows and is contiguous in the output; loop 1 goes along them and is contiguous in the
// input. Both turn at least twice. The nest is used up.
void RowsToColumns(LoopNest& nest);

}  // namespace gbt::simd
