// The runner has its own build of core/base/parallel.cc, in which ParallelFor and the functions
// that count the cores have other names. So the library's calls pass through this file.
#include "task_log.h"

#include <algorithm>
#include <ctime>
#include <vector>

#include "core/base/cores.h"
#include "core/base/parallel.h"

namespace {

int pretended_cores = 0;  // Zero outside of a measurement.
double overlapped = 0;    // The calling thread's time in ParallelFor, less each one's longest task.

double CpuSeconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

template <class Call>
double CpuSecondsOf(clockid_t clock, const Call& call) {
  const double start = CpuSeconds(clock);
  call();
  return CpuSeconds(clock) - start;
}

}  // namespace

namespace gbt {

void PooledParallelFor(int64_t tasks, int threads, FunctionRef<void(int64_t, int)> body);

int PretendedCores() { return pretended_cores > 0 ? pretended_cores : CountAllowedCores(); }

std::optional<int64_t> PretendedCpuQuota(const std::string& root) {
  return pretended_cores > 0 ? std::nullopt : ReadCpuQuota(root);
}

void ParallelFor(int64_t tasks, int threads, FunctionRef<void(int64_t, int)> body) {
  thread_local bool is_in_task = false;
  if (pretended_cores == 0 || threads == 1 || is_in_task)
    return PooledParallelFor(tasks, threads, body);
  std::vector<double> longest(threads);
  overlapped += CpuSecondsOf(CLOCK_THREAD_CPUTIME_ID, [&] {
    PooledParallelFor(tasks, threads, [&](int64_t task, int worker) {
      is_in_task = true;
      const double seconds = CpuSecondsOf(CLOCK_THREAD_CPUTIME_ID, [&] { body(task, worker); });
      longest[worker] = std::max(longest[worker], seconds);
      is_in_task = false;
    });
  });
  overlapped -= std::ranges::max(longest);
}

}  // namespace gbt

namespace bench {

WorkAndSpan MeasureWithCores(int cores, const std::function<void()>& call) {
  pretended_cores = cores;
  overlapped = 0;
  double calling = 0;
  const double work = CpuSecondsOf(CLOCK_PROCESS_CPUTIME_ID,
                                   [&] { calling = CpuSecondsOf(CLOCK_THREAD_CPUTIME_ID, call); });
  pretended_cores = 0;
  return {work, calling - overlapped};
}

}  // namespace bench
