#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace bench {

// Zeros, in the kind of memory that NumPy gives an array of their size.
template <class T = std::byte>
std::vector<T> Buffer(size_t count) {
  std::vector<T> items;
  items.reserve(count);
#ifdef MADV_HUGEPAGE
  if (const size_t size = count * sizeof(T); size >= size_t{4} << 20) {
    const size_t to_page = -reinterpret_cast<uintptr_t>(items.data()) % 4096;
    madvise(reinterpret_cast<std::byte*>(items.data()) + to_page, size - to_page, MADV_HUGEPAGE);
  }
#endif
  items.resize(count);
  return items;
}

}  // namespace bench
