// Setting aside a key that fills much of a block, such as a column's zeros. Its rows then need no
// search, and do not queue up to be added to one counter.
#pragma once

#include <cstdint>
#include <optional>

#include "core/base/scratch.h"
#include "core/table/ranked_rows.h"
#include "core/table/row_picker.h"

namespace gbt {

struct CommonKey {
  int64_t key;
  int64_t rows;
  double weight;
};

class CommonKeyFilter {
 public:
  // Where there is such a key, `rows` become the others, and last until the next call.
  template <class Key>
  std::optional<CommonKey> Remove(RankedRows<Key>& rows);

 private:
  Scratch marks_;
  RowPicker picker_;
  Scratch common_weights_;
};

}  // namespace gbt
