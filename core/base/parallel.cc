#include "core/base/parallel.h"

#include <Eigen/ThreadPool>
#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>

#include "core/base/cores.h"
#include "core/base/float_mode.h"
#include "core/base/host_process.h"

namespace gbt {
namespace {

// In cores, or 0 until it is read. There is no function-local static in this file, because a fork
// during its initialization would hang the child.
constinit std::atomic<int64_t> cpu_quota = 0;

// The affinity is read every time: it is cheap, and differs from one calling thread to the next.
int UsableCores() {
  int64_t quota = cpu_quota;
  try {
    if (quota == 0) cpu_quota = quota = ReadCpuQuota().value_or(INT64_MAX);
  } catch (const std::bad_alloc&) {
    return 1;
  }
  return static_cast<int>(std::min<int64_t>(CountAllowedCores(), quota));
}

struct ThreadEnvironment : Eigen::StlThreadEnvironment {
  struct EnvThread {
    ~EnvThread() { thread.join(); }  // Apple's C++ library lacks std::jthread.
    void OnCancel() {}
    std::thread thread;
  };

  // A thread that cannot start is left out: throwing from Eigen's constructor would deadlock.
  static EnvThread* CreateThread(std::function<void()> loop) noexcept {
    EnvThread* thread = nullptr;
    try {
      WithSignalsBlocked([&] { thread = new EnvThread{std::thread(std::move(loop))}; });
      SpreadOverAllowedCores(thread->thread.native_handle());
    } catch (const std::exception&) {
      thread = nullptr;
    }
    return thread;
  }
};

// Starts on first use, grows when a caller may use more cores than earlier ones, and is joined when
// the library is unloaded. A forked child inherits none of its threads, and abandons it.
class SharedPool {
 public:
  constexpr SharedPool() = default;
  SharedPool(const SharedPool&) = delete;
  SharedPool& operator=(const SharedPool&) = delete;

  // Best effort: the caller does whatever work no helper picks up.
  template <class Work>
  void Offer(const Work& work, int helpers) {
    InstallHooks(kHooks);
    const std::scoped_lock lock(mutex_);
    if (stopped_) return;
    if (helpers > threads_) GrowTo(std::max(UsableCores() - 1, 1));
    for (Group* group = newest_; group != nullptr; group = group->older.get()) {
      for (int i = 0; i < group->pool.NumThreads() && helpers > 0; ++i, --helpers) {
        if (waiting_ >= kMostWaiting) return;
        group->pool.Schedule([this, work] {
          --waiting_;
          work();
        });
        ++waiting_;
      }
    }
  }

  void Stop() {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
    delete std::exchange(newest_, nullptr);
  }

 private:
  // Threads that started together. Eigen's pool has a fixed size, so growing adds another.
  struct Group {
    explicit Group(int threads) : pool(threads) {}
    ~Group() { pool.Cancel(); }

    Eigen::ThreadPoolTempl<ThreadEnvironment> pool;
    std::unique_ptr<Group> older;
  };

  // Fewer than one of Eigen's queues holds. With a full one it would do the work right here, under
  // the lock, and every other caller would wait.
  static constexpr int kMostWaiting = 512;

  void GrowTo(int threads) {
    if (threads <= threads_) return;
    auto* const group = new Group(threads - threads_);
    group->older.reset(std::exchange(newest_, group));
    threads_ = threads;
  }

  static const ProcessHooks kHooks;

  std::mutex mutex_;
  Group* newest_ = nullptr;
  int threads_ = 0;
  std::atomic<int> waiting_ = 0;
  bool stopped_ = false;
};

// Never destroyed: its threads may outlast the host's static objects, and so may its callers.
#ifdef __clang__
[[clang::no_destroy]]
#endif
constinit SharedPool shared_pool;

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): it only names these functions.
constinit const ProcessHooks SharedPool::kHooks = {
    .before_fork = [] { shared_pool.mutex_.lock(); },
    .after_fork_in_parent = [] { shared_pool.mutex_.unlock(); },
    .after_fork_in_child =
        [] {
          shared_pool.newest_ = nullptr;
          shared_pool.threads_ = 0;
          shared_pool.waiting_ = 0;
          cpu_quota = 0;
          shared_pool.mutex_.unlock();
        },
    .before_unload = [] { shared_pool.Stop(); },
};

// One call of ParallelFor. The helping threads own it jointly with the caller, because one may wake
// after all the work is done.
class Job {
 public:
  Job(int64_t tasks, FunctionRef<void(int64_t, int)> body)
      : tasks_(tasks), body_(body), unfinished_(tasks), failed_task_(tasks) {}

  void Work() noexcept {
    const DefaultFloatMode float_mode;
    const int worker = workers_++;
    for (int64_t task = next_task_++; task < tasks_; task = next_task_++) {
      if (task < failed_task_) Run(task, worker);
      if (--unfinished_ == 0) {
        const std::scoped_lock lock(mutex_);
        finished_.notify_one();
      }
    }
  }

  void Wait() {
    // The last task is usually nearly done, and sleeping would take longer than it does.
    for (int i = 0; i < 200 && unfinished_ != 0; ++i) std::this_thread::yield();
    std::unique_lock lock(mutex_);
    finished_.wait(lock, [this] { return unfinished_ == 0; });
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void Run(int64_t task, int worker) noexcept {
    try {
      body_(task, worker);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (task < failed_task_) {
        failed_task_ = task;
        failure_ = std::current_exception();
      }
    }
  }

  const int64_t tasks_;
  const FunctionRef<void(int64_t, int)> body_;
  std::atomic<int> workers_ = 0;
  std::atomic<int64_t> next_task_ = 0;
  std::atomic<int64_t> unfinished_;
  std::atomic<int64_t> failed_task_;
  std::mutex mutex_;
  std::condition_variable finished_;
  std::exception_ptr failure_;
};

}  // namespace

int ThreadsFor(int64_t wanted, int max_threads) {
  if (wanted <= 1 || max_threads == 1) return 1;
  const int cores = UsableCores();
  const int limit = max_threads > 0 ? std::min(max_threads, cores) : cores;
  return static_cast<int>(std::min<int64_t>(wanted, limit));
}

void ParallelFor(int64_t tasks, int threads, FunctionRef<void(int64_t, int)> body) {
  const int helpers = static_cast<int>(std::min<int64_t>(threads, tasks)) - 1;
  if (helpers <= 0) {
    for (int64_t task = 0; task < tasks; ++task) body(task, 0);
    return;
  }
  const auto job = std::make_shared<Job>(tasks, body);
  try {
    shared_pool.Offer([job] { job->Work(); }, helpers);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
    // Some helpers may be running already, so the job is seen through without the others.
  }
  job->Work();
  job->Wait();
}

}  // namespace gbt
