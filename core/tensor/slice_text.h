#pragma once

#include <string_view>

#include "gbtkit/tensor.h"

namespace gbt {

// Reads NumPy's spelling of a slice. Only the syntax is checked here; SliceView checks the meaning.
tensor_slice ParseSlice(std::string_view text);

}  // namespace gbt
