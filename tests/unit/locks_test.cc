// The order in which the core's locks serve threads. No test depends on how long anything takes.
#include <doctest/doctest.h>

#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "core/base/fair_mutex.h"

namespace gbt::test {
namespace {

// Starts a thread that will block on `mutex`, and returns once it has joined the queue.
std::jthread StartWaiter(const auto& mutex, auto body) {
  const int before = mutex.CountWaiters();
  std::jthread thread(std::move(body));
  while (mutex.CountWaiters() == before) std::this_thread::yield();
  return thread;
}

TEST_CASE("a fair mutex serves waiters in order, and then a holder that locks again") {
  FairMutex mutex;
  std::vector<int> served;
  const auto serve = [&](int number) {
    const std::scoped_lock lock(mutex);
    served.push_back(number);
  };
  std::vector<std::jthread> waiters(6);
  mutex.lock();
  for (int i = 0; i < 6; ++i) waiters[i] = StartWaiter(mutex, [&serve, i] { serve(i); });
  mutex.unlock();
  serve(6);
  waiters.clear();
  CHECK(served == std::vector{0, 1, 2, 3, 4, 5, 6});
  CHECK(mutex.CountWaiters() == 0);
}

TEST_CASE("a fair mutex admits one thread at a time") {
  FairMutex mutex;
  int count = 0;
  std::vector<std::jthread> threads(4);
  for (auto& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 2000; ++i) {
        const std::scoped_lock lock(mutex);
        const int seen = count;
        if (i % 100 == 0) std::this_thread::yield();
        count = seen + 1;
      }
    });
  }
  threads.clear();
  CHECK(count == 8000);
}

// The sanitizers report it if the first unlock touches the mutex after the waiter has freed it.
TEST_CASE("the last user of a fair mutex may destroy it at once") {
  for (int round = 0; round < 100; ++round) {
    auto owner = std::make_unique<FairMutex>();
    FairMutex& mutex = *owner;
    mutex.lock();
    std::jthread waiter = StartWaiter(mutex, [&] {
      mutex.lock();
      mutex.unlock();
      owner.reset();
    });
    mutex.unlock();
    waiter.join();
    REQUIRE(owner == nullptr);
  }
}

}  // namespace
}  // namespace gbt::test
