#pragma once

#include <chrono>
#include <thread>

#include "tests/reliability/samples.h"
#include "tests/unit/support.h"

namespace gbt::test {

// Enough of MixedRows that adding and bucketizing them use threads.
inline constexpr int64_t kRowsForThreads = 70'000;

// For what another thread is about to bring about. The limit is there only to end a hang.
bool Eventually(const auto& holds) {
  for (int i = 0; i < 100'000 && !holds(); ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return holds();
}

}  // namespace gbt::test
