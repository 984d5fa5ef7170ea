// A program that links heap.cc has an operator new that counts, and that fails on request.
#pragma once

#include <atomic>
#include <cstdint>

namespace gbt::test {

struct Heap {
  // Runs `call` while, counting from 0 over all threads, allocations `first` to `last` fail.
  // Returns whether it got as far as the first.
  bool Fail(int64_t first, int64_t last, const auto& call) {
    allocations = 0;
    first_failing = first;
    last_failing = last;
    call();
    last_failing = -1;
    return allocations > first;
  }

  // Runs `call` with no more than this many bytes to spare.
  auto Cap(int64_t bytes, const auto& call) {
    most_live_bytes = live_bytes + bytes;
    const auto result = call();
    most_live_bytes = INT64_MAX;
    return result;
  }

  std::atomic<int64_t> allocations = 0;
  std::atomic<int64_t> allocated_bytes = 0;
  std::atomic<int64_t> live_bytes = 0;
  std::atomic<int64_t> peak_bytes = 0;

  std::atomic<int64_t> first_failing = 0;
  std::atomic<int64_t> last_failing = -1;
  std::atomic<int64_t> most_live_bytes = INT64_MAX;
};

extern constinit Heap heap;

}  // namespace gbt::test
