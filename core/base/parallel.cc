#include "core/base/parallel.h"

#include <pthread.h>
#include <sched.h>

#include <Eigen/ThreadPool>
#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <exception>
#include <fstream>
#include <memory>
#include <mutex>
#include <thread>

#include "core/base/checked.h"
#include "core/base/float_mode.h"

namespace gbt {
namespace {

int CountUsableCores() {
  int64_t cores = std::thread::hardware_concurrency();
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
  // A container's quota, as "microseconds period". Without one the first word is "max".
  int64_t quota = 0;
  int64_t period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && quota > 0 && period > 0) {
    cores = std::min(cores, DivideRoundingUp(quota, period));
  }
#endif
  return static_cast<int>(std::max<int64_t>(cores, 1));
}

// No function-local static here or below: a fork during its initialization would hang the child.
constinit std::atomic<int> usable_cores = 0;

int UsableCores() {
  if (usable_cores == 0) usable_cores = CountUsableCores();
  return usable_cores;
}

struct ThreadEnvironment : Eigen::StlThreadEnvironment {
  // A thread that cannot start is left out: throwing from Eigen's constructor would deadlock.
  static EnvThread* CreateThread(std::function<void()> loop) noexcept {
    // The new thread inherits this mask, so the host's signals go to the host's threads.
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    for (const int fault : {SIGBUS, SIGFPE, SIGILL, SIGSEGV}) sigdelset(&blocked, fault);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    EnvThread* thread = nullptr;
    try {
      thread = new EnvThread(std::move(loop));
    } catch (const std::exception&) {
      thread = nullptr;
    }
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    return thread;
  }
};

// Starts on first use, is joined when the library is unloaded, and is abandoned in a forked child,
// which inherits none of its threads.
class SharedPool {
 public:
  constexpr SharedPool() = default;
  SharedPool(const SharedPool&) = delete;
  SharedPool& operator=(const SharedPool&) = delete;

  // Best effort: the caller does whatever work no helper picks up.
  template <class Work>
  void Offer(const Work& work, int helpers) {
    pthread_once(&fork_handlers_, InstallForkHandlers);
    const std::scoped_lock lock(mutex_);
    if (stopped_) return;
    if (pool_ == nullptr) pool_ = new Pool(std::max(UsableCores() - 1, 1));
    for (int i = 0; i < helpers && waiting_ < kMostWaiting; ++i) {
      pool_->Schedule([this, work] {
        --waiting_;
        work();
      });
      ++waiting_;
    }
  }

  void Stop() {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
    if (pool_ != nullptr) pool_->Cancel();
    delete std::exchange(pool_, nullptr);
  }

 private:
  using Pool = Eigen::ThreadPoolTempl<ThreadEnvironment>;

  // Fewer than one of Eigen's queues holds. With a full one it would do the work right here, under
  // the lock, and every other caller would wait.
  static constexpr int kMostWaiting = 512;

  static void InstallForkHandlers();

  pthread_once_t fork_handlers_ = PTHREAD_ONCE_INIT;
  std::mutex mutex_;
  Pool* pool_ = nullptr;
  std::atomic<int> waiting_ = 0;
  bool stopped_ = false;
};

constinit SharedPool shared_pool;

void SharedPool::InstallForkHandlers() {
  pthread_atfork([] { shared_pool.mutex_.lock(); }, [] { shared_pool.mutex_.unlock(); },
                 [] {
                   shared_pool.pool_ = nullptr;
                   shared_pool.waiting_ = 0;
                   usable_cores = 0;
                   shared_pool.mutex_.unlock();
                 });
}

[[gnu::destructor]] void StopSharedPool() { shared_pool.Stop(); }

// Helpers own it jointly with the caller, because one may wake after all the work is done.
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

int ThreadsFor(int64_t shares, int max_threads) {
  if (shares <= 1 || max_threads == 1) return 1;
  const int limit = max_threads > 0 ? std::min(max_threads, UsableCores()) : UsableCores();
  return static_cast<int>(std::min<int64_t>(shares, limit));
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
