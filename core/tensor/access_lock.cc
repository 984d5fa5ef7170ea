#include "core/tensor/access_lock.h"

#include <chrono>
#include <thread>

namespace gbt {

void AccessLock::JoinQueue(bool writes) {
  ++queued_;
  // A holder that outlasts the yields has lost its core. Sleeping lets it run at any priority.
  constexpr int kYields = 64;
  for (int i = 0; i < kYields && flag_.load(); ++i) std::this_thread::yield();
  while (flag_.load()) std::this_thread::sleep_for(std::chrono::microseconds(50));

  if (writes && mutex_.try_lock()) return;
  const std::scoped_lock turn(turnstile_);
  writes ? mutex_.lock() : mutex_.lock_shared();
}

void AccessLock::LeaveQueue(bool writes) {
  writes ? mutex_.unlock() : mutex_.unlock_shared();
  --queued_;
}

}  // namespace gbt
