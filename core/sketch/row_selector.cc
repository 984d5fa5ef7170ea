#include "core/sketch/row_selector.h"

#include <algorithm>

#include "core/base/checked.h"

namespace gbt {

template <class Key>
RankedRows<Key> RowSelector::Select(RankedRows<Key> rows, int32_t* places,
                                    const uint8_t* is_selected) {
  const int64_t words = DivideRoundingUp(rows.size, 64);
  std::fill(places + rows.size, places + 64 * words, 0);
  auto* const marks = marks_.Reserve<uint64_t>(words);
  for (int64_t word = 0; word < words; ++word) {
    uint64_t bits = 0;
#pragma GCC unroll 64
    for (int i = 63; i >= 0; --i)
      bits = 2 * bits + is_selected[static_cast<uint32_t>(places[64 * word + i])];
    marks[word] = bits;
  }
  return picker_.Pick(rows, marks);
}

template RankedRows<int32_t> RowSelector::Select(RankedRows<int32_t>, int32_t*, const uint8_t*);
template RankedRows<int64_t> RowSelector::Select(RankedRows<int64_t>, int32_t*, const uint8_t*);

}  // namespace gbt
