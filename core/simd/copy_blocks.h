#pragma once

#include "core/simd/loop_nest.h"

namespace gbt::simd {

// Runs any nest, one block at a time.
void CopyBlocks(const LoopNest& nest);

// The same, after dropping the first `done` turns of the innermost loop from the nest.
inline void CopyRemainder(LoopNest& nest, int64_t done) {
  if (done == nest[0].count) return;
  nest.Skip(0, done);
  CopyBlocks(nest);
}

}  // namespace gbt::simd
