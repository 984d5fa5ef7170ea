// Work shared between the calling thread and the library's one pool.
#pragma once

#include <cstdint>

#include "core/base/function_ref.h"

namespace gbt {

// The threads for a job that could keep `wanted` of them busy: at least 1, and at most
// `max_threads` (0 for no limit) and the cores that the process may use. Those can change, so ask
// once for each job.
int ThreadsFor(int64_t wanted, int max_threads);

// With this many tasks, the threads end at about the same time.
inline int64_t TasksToShare(int threads) { return threads > 1 ? 4 * int64_t{threads} : 1; }

// Runs body(task, worker) for every task in [0, tasks) and returns when all are done. Calls that
// run at the same time have distinct workers in [0, threads), to index scratch memory by. If tasks
// throw, later ones may be skipped, and the exception of the lowest is rethrown. With one thread or
// one task, nothing is allocated.
void ParallelFor(int64_t tasks, int threads, FunctionRef<void(int64_t task, int worker)> body);

}  // namespace gbt
