// The order in which the core's locks serve threads. No test depends on how long anything takes.
#include <doctest/doctest.h>

#include <memory>
#include <mutex>
#include <shared_mutex>
#include <string>
#include <thread>
#include <vector>

#include "core/base/fair_mutex.h"
#include "core/base/read_write_mutex.h"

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

TEST_CASE("readers share a read-write mutex") {
  ReadWriteMutex mutex;
  const std::shared_lock first(mutex);
  bool entered = false;
  std::jthread([&] {
    const std::shared_lock second(mutex);
    entered = true;
  }).join();
  CHECK(entered);
}

// Threads that each note their turn with a letter.
struct Turns {
  void Read() {
    const std::shared_lock lock(mutex);
    order += 'r';
  }
  void Write() {
    const std::scoped_lock lock(mutex);
    order += 'w';
  }

  ReadWriteMutex mutex;
  std::string order;
};

TEST_CASE_FIXTURE(Turns, "a waiting writer goes before a later reader") {
  mutex.lock_shared();
  std::jthread writer = StartWaiter(mutex, [this] { Write(); });
  std::jthread reader = StartWaiter(mutex, [this] { Read(); });
  CHECK(order.empty());
  mutex.unlock_shared();
  writer.join();
  reader.join();
  CHECK(order == "wr");
}

TEST_CASE_FIXTURE(Turns, "a waiting reader goes before a writer that locks again") {
  mutex.lock();
  std::jthread reader = StartWaiter(mutex, [this] { Read(); });
  CHECK(order.empty());
  mutex.unlock();
  Write();
  reader.join();
  CHECK(order == "rw");
}

}  // namespace
}  // namespace gbt::test
