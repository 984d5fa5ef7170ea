// The copy engine.
#pragma once

#include "gbtkit/tensor.h"

namespace gbt {
namespace simd {
struct LoopNest;
}

// to[...] = from[...]. The views are checked, have one shape and element size, and do not overlap.
// A large copy is shared among up to `max_threads` threads (0 for no limit). On one thread, nothing
// is allocated.
void CopyElements(const tensor_view& to, const tensor_view& from, int max_threads = 1);

// The same for views that have been described as loops. It reorders them for the kernel it chooses.
void CopyNest(simd::LoopNest& nest);

}  // namespace gbt
