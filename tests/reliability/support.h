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

// Adds the batches that next() returns, up to an empty one.
template <class Next>
gbt_status AddAll(gbt_quantile_resource* resource, Next next, gbt_error* error) {
  const auto source = [](void* context, gbt_batch* batch, gbt_error*) -> gbt_status {
    *batch = (*static_cast<Next*>(context))();
    return GBT_OK;
  };
  return gbt_quantile_resource_add_all(resource, source, &next, error);
}

}  // namespace gbt::test
