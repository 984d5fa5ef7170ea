// A mutex that readers share, and in which neither readers nor writers starve. std::shared_mutex
// alone may keep a writer out for as long as reads overlap.
#pragma once

#include <atomic>
#include <mutex>
#include <shared_mutex>

#include "core/base/fair_mutex.h"

namespace gbt {

// A thread that cannot enter at once joins a queue. Only the first in the queue waits for the
// shared mutex, and while it does, newcomers join the queue too.
class ReadWriteMutex {
 public:
  void lock() {
    if (first_is_waiting_ || !mutex_.try_lock()) InTurn([this] { mutex_.lock(); });
  }
  void unlock() { mutex_.unlock(); }

  void lock_shared() {
    if (first_is_waiting_ || !mutex_.try_lock_shared()) InTurn([this] { mutex_.lock_shared(); });
  }
  void unlock_shared() { mutex_.unlock_shared(); }

  // How many threads are in the queue at this moment.
  int CountWaiters() const { return queue_.CountWaiters() + (first_is_waiting_ ? 1 : 0); }

 private:
  [[gnu::noinline]] void InTurn(auto acquire) {
    const std::scoped_lock turn(queue_);
    first_is_waiting_ = true;
    acquire();
    first_is_waiting_ = false;
  }

  std::shared_mutex mutex_;
  FairMutex queue_;
  std::atomic<bool> first_is_waiting_ = false;
};

}  // namespace gbt
