// A mutex that serves its waiters in order of arrival. With std::mutex, a thread that locks again
// straight after unlocking usually wins, and can keep the others out for a long time.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

namespace gbt {

// Allocates nothing. Like std::mutex, it may be destroyed as soon as its last user has unlocked it.
class FairMutex {
 public:
  void lock() {
    State free = State::kFree;
    if (!state_.compare_exchange_strong(free, State::kHeld)) WaitForTurn();
  }

  void unlock() {
    State held = State::kHeld;
    if (!state_.compare_exchange_strong(held, State::kFree)) HandToFirstWaiter();
  }

  // How many threads are in the queue at this moment.
  int CountWaiters() const;

 private:
  enum class State : uint8_t { kFree, kHeld, kHeldWithWaiters };
  struct Waiter;

  void WaitForTurn();
  void HandToFirstWaiter();

  std::atomic<State> state_ = State::kFree;
  mutable std::mutex queue_mutex_;  // Guards the queue, and changes to and from kHeldWithWaiters.
  Waiter* first_ = nullptr;
  Waiter* last_ = nullptr;
};

}  // namespace gbt
