#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace gbt {

// Makes room for `size` items. Unlike reserve, it grows by doubling, and so may be called often.
template <class T>
void ReserveAtLeast(std::vector<T>& items, size_t size) {
  if (size > items.capacity()) items.reserve(std::max(size, 2 * items.capacity()));
}

}  // namespace gbt
