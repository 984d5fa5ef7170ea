// What the library's threads owe to the process that they run in, which differs by system.
#pragma once

#include "core/base/function_ref.h"

namespace gbt {

// Calls `start`. The threads that it starts take none of the host's signals.
void WithSignalsBlocked(FunctionRef<void()> start);

struct ProcessHooks {
  void (*before_fork)();
  void (*after_fork_in_parent)();
  void (*after_fork_in_child)();
  void (*before_unload)();  // Of the library, or at the end of the process.
};

// Call it before each use of threads, always with the same hooks, which must be static.
//
// Windows calls none of them. It has no fork, and waiting for a thread while a DLL unloads would
// deadlock, so there the library stays loaded until the process ends.
void InstallHooks(const ProcessHooks& hooks);

}  // namespace gbt
