// The cores that this process may use: its CPU affinity, and its container's CPU quota.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <thread>

namespace gbt {

// Linux gives each thread an affinity of its own, and one thread's says little of the process. So
// the allowed cores are those of the main thread together with those of the calling thread.
int CountAllowedCores();

// Lets a thread that the caller has just started, and so has its affinity, use every allowed core.
void SpreadOverAllowedCores(std::thread::native_handle_type thread);

// The tightest CPU quota of the process's control groups and their ancestors, under cgroup v1 or
// v2, rounded up to whole cores. `root` is the folder that holds /proc and /sys.
std::optional<int64_t> ReadCpuQuota(const std::string& root = "");

}  // namespace gbt
