// One thread's working memory in exact mode.
#pragma once

#include "core/base/scratch.h"
#include "core/table/row_picker.h"

namespace gbt::exact {

struct CellBuffers {
  Scratch absent_keys;
  Scratch float32_keys;
  Scratch marks;
  RowPicker sifted;
  RowPicker picked;
  Scratch sorted;
  Scratch ends;
  Scratch index;
};

}  // namespace gbt::exact
