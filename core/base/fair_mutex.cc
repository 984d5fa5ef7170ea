#include "core/base/fair_mutex.h"

#include <condition_variable>
#include <utility>

namespace gbt {

// Lives on the stack of the thread that waits.
struct FairMutex::Waiter {
  std::condition_variable wake;
  bool has_turn = false;
  Waiter* next = nullptr;
};

void FairMutex::WaitForTurn() {
  std::unique_lock queue_lock(queue_mutex_);
  if (state_.exchange(State::kHeldWithWaiters) == State::kFree) {
    state_ = State::kHeld;  // The holder has left meanwhile.
    return;
  }
  Waiter self;
  (first_ == nullptr ? first_ : last_->next) = &self;
  last_ = &self;
  self.wake.wait(queue_lock, [&self] { return self.has_turn; });
}  // NOLINT(clang-analyzer-core.StackAddressEscape): HandToFirstWaiter took `self` off the queue.

// The mutex is never free on the way, so no newcomer can take it first.
void FairMutex::HandToFirstWaiter() {
  const std::scoped_lock queue_lock(queue_mutex_);
  Waiter* const waiter = std::exchange(first_, first_->next);
  if (first_ == nullptr) {
    last_ = nullptr;
    state_ = State::kHeld;
  }
  waiter->has_turn = true;
  // Notified under the lock: once that is released, the waiter may destroy itself and this mutex.
  waiter->wake.notify_one();
}

int FairMutex::CountWaiters() const {
  const std::scoped_lock queue_lock(queue_mutex_);
  int count = 0;
  for (const Waiter* waiter = first_; waiter != nullptr; waiter = waiter->next) ++count;
  return count;
}

}  // namespace gbt
