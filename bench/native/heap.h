// Watches operator new, through which the library takes its memory.
#pragma once

#include <cstdint>
#include <functional>

namespace bench {

struct HeapUse {
  int64_t allocations = 0;
  int64_t bytes = 0;  // Allocated less freed.
  int64_t peak_bytes = 0;
};

// What all threads do to the heap while `work` runs.
HeapUse WatchHeap(const std::function<void()>& work);

// For `work` to call.
HeapUse HeapUseSoFar();

}  // namespace bench
