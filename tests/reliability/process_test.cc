// Living in another program's process: fork, dlclose, pinned threads, and threads that cannot
// start.
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <latch>

#include "core/base/parallel.h"
#include "tests/reliability/support.h"

namespace {
bool is_child = false;
}  // namespace

// A child cannot free what its parent's other threads hold, which LeakSanitizer would report.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" int __lsan_is_turned_off() { return is_child ? 1 : 0; }

namespace gbt::test {
namespace {

int64_t ThreadCount() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

// Whether `holds` does in a forked child, which then exits in the ordinary way.
bool HoldsInChild(const auto& holds) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    is_child = true;
    alarm(600);
    std::exit(holds() ? 0 : 1);
  }
  int status = -1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

// This asks for helpers even where there is one core.
bool SumsOnThreads() {
  std::atomic<int64_t> sum = 0;
  ParallelFor(100, 4, [&](int64_t task, int) { sum += task; });
  return sum == 4950;
}

struct Fitted {
  bool Refits(gbt_quantile_resource* other) const {
    Call(gbt_quantile_resource_fit, other, &batch, 20, nullptr);
    return Save(other) == saved && IdsOf(other, batch, kRowsForThreads) == ids;
  }

  Fitted() {
    Call(gbt_quantile_resource_fit, resource, &batch, 20, nullptr);
    saved = Save(resource);
    ids = IdsOf(resource, batch, kRowsForThreads);
  }

  const MixedRows rows{0, kRowsForThreads};
  const gbt_batch batch = rows.batch();
  const Resource resource = Create(4);
  Bytes saved;
  std::vector<int32_t> ids;
};

TEST_CASE_FIXTURE(Fitted, "a child uses old and new handles on threads of its own, and may fork") {
  REQUIRE(SumsOnThreads());
  CHECK(HoldsInChild([&] {
    return Refits(resource) && Refits(Create(4)) && SumsOnThreads() && ThreadCount() > 1 &&
           HoldsInChild([&] { return Refits(resource); });
  }));
  CHECK(Refits(resource));
}

TEST_CASE("a child may be forked while other threads use the pool") {
  std::atomic<bool> done = false;
  std::thread user([&] {
    while (!done && SumsOnThreads()) std::this_thread::yield();
  });
  for (int i = 0; i < 30; ++i) CHECK(HoldsInChild(SumsOnThreads));
  done = true;
  user.join();
}

TEST_CASE_FIXTURE(Fitted, "where no thread can start, the caller does all of the work") {
  CHECK(HoldsInChild([&] {
    pthread_attr_t impossible;
    pthread_attr_init(&impossible);
    pthread_attr_setstacksize(&impossible, size_t{1} << 60);
    pthread_setattr_default_np(&impossible);
    // More jobs than the pool's queues hold, and then one that others must not wait for.
    bool sums = true;
    for (int i = 0; i < 5000; ++i) sums = sums && SumsOnThreads();
    ParallelFor(2, 2, [&](int64_t, int) { sums = sums && SumsOnThreads(); });
    return sums && Refits(Create(4)) && ThreadCount() == 1;
  }));
}

cpu_set_t AffinityOf(pid_t thread) {
  cpu_set_t cores{};
  sched_getaffinity(thread, sizeof cores, &cores);
  return cores;
}

bool SetAffinity(const cpu_set_t& cores) { return sched_setaffinity(0, sizeof cores, &cores) == 0; }

bool PinToOneCore() {
  cpu_set_t one{};
  CPU_SET(sched_getcpu(), &one);
  return SetAffinity(one);
}

bool EveryThreadHas(const cpu_set_t& cores) {
  return std::ranges::all_of(
      std::filesystem::directory_iterator("/proc/self/task"), [&](const auto& task) {
        const cpu_set_t affinity = AffinityOf(std::stoi(task.path().filename()));
        return CPU_EQUAL(&affinity, &cores);
      });
}

// Runs a job on all the threads that it may have, and returns how many. Each task waits for the
// others, so the job ends only if the pool really has that many.
int ThreadsOfLargeJob() {
  const int threads = ThreadsFor(INT64_MAX, 0);
  std::latch all_started(threads);
  ParallelFor(threads, threads, [&](int64_t, int) { all_started.arrive_and_wait(); });
  return threads;
}

TEST_CASE("a first call from a pinned thread leaves the process all of its cores") {
  const int threads = ThreadsOfLargeJob();
  WARN_MESSAGE(threads > 1, "with one core, pinning changes nothing");
  const cpu_set_t all = AffinityOf(0);
  CHECK(HoldsInChild([&] {
    bool ran = false;
    std::jthread([&] {
      ran = PinToOneCore() && ThreadsOfLargeJob() == threads && SetAffinity(all) &&
            EveryThreadHas(all);
    }).join();
    return ran && ThreadsOfLargeJob() == threads;
  }));
}

TEST_CASE("a process keeps to its cores, and uses more once it is given them") {
  const int threads = ThreadsOfLargeJob();
  WARN_MESSAGE(threads > 1, "with one core, pinning changes nothing");
  const cpu_set_t all = AffinityOf(0);
  CHECK(HoldsInChild([&] {
    bool holds = PinToOneCore() && ThreadsOfLargeJob() == 1 && ThreadCount() == 1;
    cpu_set_t given = AffinityOf(0);
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      if (!CPU_ISSET(core, &all)) continue;
      CPU_SET(core, &given);
      const int expected = std::min(CPU_COUNT(&given), threads);
      holds = holds && SetAffinity(given) && ThreadsOfLargeJob() == expected &&
              ThreadCount() == expected;
    }
    return holds;
  }));
}

TEST_CASE("unloading the library ends its threads, and leaves nothing for a fork to call") {
  const char* path = std::getenv("GBTKIT_LIBRARY");
  REQUIRE(path != nullptr);
  const std::vector<uint8_t> ones(4 << 20, 1);
  const tensor_view value = VectorOf(ones);
  const tensor_slice all{};
  REQUIRE(SumsOnThreads());  // This program's own copy of the library starts its pool.
  const int64_t threads = ThreadCount();
  for (int i = 0; i < 10; ++i) {
    void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    REQUIRE(library != nullptr);
    const auto assign = reinterpret_cast<decltype(&tensor_view_strided_slice_assign)>(
        dlsym(library, "tensor_view_strided_slice_assign"));
    const std::vector<uint8_t> copy(ones.size());
    const tensor_view target = VectorOf(copy);
    REQUIRE_OK(assign(&target, &all, &value, nullptr, error));
    CHECK((copy == ones));
    CHECK_REFUSED(assign(nullptr, &all, &value, nullptr, error), GBT_INVALID_ARGUMENT);
    CHECK((ThreadCount() > threads || ThreadsFor(2, 0) == 1));

    REQUIRE(dlclose(library) == 0);
    REQUIRE(dlopen(path, RTLD_NOW | RTLD_NOLOAD) == nullptr);
    REQUIRE(Eventually([&] { return ThreadCount() <= threads; }));
  }
  CHECK(HoldsInChild(SumsOnThreads));
}

}  // namespace
}  // namespace gbt::test
