#include "tests/support/heap.h"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <new>
#include <utility>

#ifdef __APPLE__
#include <malloc/malloc.h>
#define malloc_usable_size malloc_size
#else
#include <malloc.h>
#endif

constinit gbt::test::Heap gbt::test::heap;

namespace {

using gbt::test::heap;

void* Allocate(size_t size, size_t alignment) {
  const int64_t number = heap.allocations++;
  void* memory = nullptr;
  if ((number >= heap.first_failing && number <= heap.last_failing) ||
      std::cmp_greater(size, heap.most_live_bytes - heap.live_bytes) ||
      posix_memalign(&memory, std::max(alignment, alignof(std::max_align_t)), size) != 0) {
    throw std::bad_alloc();
  }
  const auto bytes = static_cast<int64_t>(malloc_usable_size(memory));
  heap.allocated_bytes += bytes;
  heap.peak_bytes = std::max<int64_t>(heap.peak_bytes, heap.live_bytes += bytes);
  return memory;
}

// Out of line, or GCC takes the free() for a mismatch with new.
[[gnu::noinline]] void Free(void* memory) {
  heap.live_bytes -= static_cast<int64_t>(malloc_usable_size(memory));
  std::free(memory);
}

}  // namespace

// The array forms too, as a sanitizer's own do not call the others.
void* operator new(size_t size) { return Allocate(size, 1); }
void* operator new[](size_t size) { return Allocate(size, 1); }
void* operator new(size_t size, std::align_val_t alignment) {
  return Allocate(size, static_cast<size_t>(alignment));
}
void operator delete(void* memory) noexcept { Free(memory); }
void operator delete(void* memory, size_t) noexcept { Free(memory); }
void operator delete[](void* memory) noexcept { Free(memory); }
void operator delete[](void* memory, size_t) noexcept { Free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { Free(memory); }
void operator delete(void* memory, size_t, std::align_val_t) noexcept { Free(memory); }
