// A lock for readers and writers that costs a brief, uncontended access one atomic operation. The
// standard library's takes three, which is longer than copying a small slice.
#pragma once

#include <atomic>
#include <mutex>
#include <shared_mutex>

namespace gbt {

// An access takes one of two ways in. A brief one that finds the lock idle sets a flag, and clears
// it with a plain store, waking nobody. Any other joins a queue, which keeps brief ones off the
// flag, polls until that is clear, and then takes a shared mutex.
class AccessLock {
 public:
  struct Access {
    bool writes;
    bool is_brief;  // Short enough for others to wait by polling.
  };

  class Guard {
   public:
    Guard(AccessLock& lock, Access access)
        : lock_(lock), writes_(access.writes), queued_(!access.is_brief || !lock.TryFlag()) {
      if (queued_) lock_.JoinQueue(writes_);
    }
    ~Guard() { queued_ ? lock_.LeaveQueue(writes_) : lock_.ClearFlag(); }

    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;

   private:
    AccessLock& lock_;
    bool writes_;
    bool queued_;
  };

 private:
  // Each way in announces itself before it looks for the other, so at least one sees the other.
  bool TryFlag() {
    if (queued_.load(std::memory_order_relaxed) != 0 || flag_.exchange(true)) return false;
    if (queued_.load() == 0) return true;
    ClearFlag();
    return false;
  }
  void ClearFlag() { flag_.store(false, std::memory_order_release); }

  void JoinQueue(bool writes);
  void LeaveQueue(bool writes);

  std::atomic<bool> flag_ = false;
  std::atomic<int> queued_ = 0;  // Those that hold the mutex, or wait for it.
  std::shared_mutex mutex_;
  // A waiting writer holds this to keep new readers out, which could otherwise starve it.
  std::mutex turnstile_;
};

}  // namespace gbt
