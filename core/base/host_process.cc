#include "core/base/host_process.h"

#include <atomic>

#ifdef _WIN32
#include <windows.h>

namespace gbt {

void WithSignalsBlocked(FunctionRef<void()> start) { start(); }

void InstallHooks(const ProcessHooks& hooks) {
  static constinit std::atomic<bool> pinned = false;
  if (pinned.exchange(true)) return;
  HMODULE module = nullptr;
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                     reinterpret_cast<const char*>(&hooks), &module);
}

}  // namespace gbt

#else
#include <pthread.h>

#include <csignal>
#include <initializer_list>

namespace gbt {
namespace {

constinit std::atomic<const ProcessHooks*> installed = nullptr;
// Unlike a function-local static, it does not hang a child that is forked meanwhile.
pthread_once_t fork_hooks = PTHREAD_ONCE_INIT;

[[gnu::destructor]] void BeforeUnload() {
  if (const ProcessHooks* hooks = installed) hooks->before_unload();
}

}  // namespace

void WithSignalsBlocked(FunctionRef<void()> start) {
  struct Blocked {
    Blocked() {
      sigset_t blocked;
      sigfillset(&blocked);
      for (const int fault : {SIGBUS, SIGFPE, SIGILL, SIGSEGV}) sigdelset(&blocked, fault);
      pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    }
    ~Blocked() { pthread_sigmask(SIG_SETMASK, &previous, nullptr); }
    sigset_t previous;
  };
  const Blocked inherited_by_new_threads;
  start();
}

void InstallHooks(const ProcessHooks& hooks) {
  installed = &hooks;
  pthread_once(&fork_hooks, [] {
    const ProcessHooks& all = *installed;
    pthread_atfork(all.before_fork, all.after_fork_in_parent, all.after_fork_in_child);
  });
}

}  // namespace gbt
#endif
