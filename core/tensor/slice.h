// Turning a slice into a view.
#pragma once

#include "gbtkit/tensor.h"

namespace gbt {

// source[slice], for a checked view and any slice. Entries past the result's rank are not set.
tensor_view SliceView(const tensor_view& source, const tensor_slice& slice);

}  // namespace gbt
