// The copy engine.
#pragma once

#include "gbtkit/tensor.h"

namespace gbt {

// to[...] = from[...], on this thread and with no allocation. The views are checked, have one shape
// and element size, and do not overlap.
void CopyElements(const tensor_view& to, const tensor_view& from);

// The same, but a large copy is shared among up to `max_threads` threads (0 for no limit).
void CopyElements(const tensor_view& to, const tensor_view& from, int max_threads);

}  // namespace gbt
