// The copy engine.
#pragma once

#include "gbtkit/tensor.h"

namespace gbt {

// to[...] = from[...], on this thread and with no allocation. The views are checked, have one shape
// and element size, and do not overlap.
void CopyElements(const tensor_view& to, const tensor_view& from);

}  // namespace gbt
