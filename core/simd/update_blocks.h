#pragma once

#include "core/simd/loop_nest.h"
#include "core/simd/update.h"

namespace gbt::simd {

// Runs any nest, one block at a time and in the order of its loops. The sides may overlap if they
// have the same steps: each block is then updated as if its source had been read first.
void UpdateBlocks(const LoopNest& nest, Update update);

// Runs a nest such as Fill takes.
void UpdateFromRepeated(const LoopNest& nest, Update update);

// Runs a nest whose innermost loop reverses a cache line or more of single lanes. Returns false for
// any other, having done nothing.
bool TryUpdateFromReversed(const LoopNest& nest, Update update);

}  // namespace gbt::simd
