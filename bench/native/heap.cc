#include "heap.h"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <mutex>
#include <new>

#ifdef __APPLE__
#include <malloc/malloc.h>
#define malloc_usable_size malloc_size
#else
#include <malloc.h>
#endif

namespace {

// Timed calls pay for one load of this flag, and for nothing else.
std::atomic<bool> watching = false;
std::mutex mutex;
bench::HeapUse use;

void Count(void* memory, int sign) {
  if (memory == nullptr || !watching.load(std::memory_order_relaxed)) return;
  const std::scoped_lock lock(mutex);
  use.allocations += sign > 0 ? 1 : 0;
  use.bytes += sign * static_cast<int64_t>(malloc_usable_size(memory));
  use.peak_bytes = std::max(use.peak_bytes, use.bytes);
}

void* Counted(void* memory) {
  if (memory == nullptr) throw std::bad_alloc();
  Count(memory, 1);
  return memory;
}

void Free(void* memory) {
  Count(memory, -1);
  std::free(memory);
}

}  // namespace

namespace bench {

HeapUse HeapUseSoFar() {
  const std::scoped_lock lock(mutex);
  return use;
}

HeapUse WatchHeap(const std::function<void()>& work) {
  use = {};
  watching = true;
  try {
    work();
  } catch (...) {
    watching = false;
    throw;
  }
  watching = false;
  return HeapUseSoFar();
}

}  // namespace bench

// The standard library's array and nothrow forms call these.
void* operator new(size_t size) { return Counted(std::malloc(std::max<size_t>(size, 1))); }
void* operator new(size_t size, std::align_val_t alignment) {
  const size_t unit = std::max(static_cast<size_t>(alignment), alignof(std::max_align_t));
  return Counted(std::aligned_alloc(unit, (std::max<size_t>(size, 1) + unit - 1) / unit * unit));
}
void operator delete(void* memory) noexcept { Free(memory); }
void operator delete(void* memory, size_t) noexcept { Free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { Free(memory); }
void operator delete(void* memory, size_t, std::align_val_t) noexcept { Free(memory); }
