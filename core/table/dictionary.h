#pragma once

#include <cstdint>

#include "core/table/input_column.h"

namespace gbt {

// Turns a column of contiguous indices into that of the `size` entries which they refer to. Numbers
// are gathered, and text stays encoded. Refuses an index out of range, as in input_column.h.
void ApplyDictionary(InputColumn& column, int64_t rows, InputColumn entries, int64_t size);

}  // namespace gbt
