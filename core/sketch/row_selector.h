#pragma once

#include <cstdint>

#include "core/base/scratch.h"
#include "core/table/ranked_rows.h"
#include "core/table/row_picker.h"

namespace gbt {

class RowSelector {
 public:
  // The rows whose place has a 1 in `is_selected`. They last until the next call. `places` has one
  // for each row, and Scratch's padding.
  template <class Key>
  RankedRows<Key> Select(RankedRows<Key> rows, int32_t* places, const uint8_t* is_selected);

 private:
  Scratch marks_;
  RowPicker picker_;
};

}  // namespace gbt
