#include "core/base/cores.h"

#ifdef __linux__
#include <pthread.h>
#include <sched.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <charconv>
#include <fstream>
#include <ranges>
#include <string_view>
#include <vector>

namespace gbt {
namespace {

#ifdef __linux__
struct Affinity {
  cpu_set_t caller;
  cpu_set_t allowed;
};

std::optional<Affinity> ReadAffinity() {
  Affinity affinity;
  if (sched_getaffinity(0, sizeof(cpu_set_t), &affinity.caller) != 0 ||
      sched_getaffinity(getpid(), sizeof(cpu_set_t), &affinity.allowed) != 0) {
    return std::nullopt;
  }
  CPU_OR(&affinity.allowed, &affinity.allowed, &affinity.caller);
  return affinity;
}
#endif

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, separator)) parts.emplace_back(part);
  return parts;
}

bool ListsCpu(std::string_view controllers) {
  return std::ranges::count(Split(controllers, ','), "cpu") > 0;
}

// mountinfo spells a space or a backslash in a path as a backslash and three octal digits.
std::string Unescape(std::string_view text) {
  std::string path;
  for (size_t i = 0; i < text.size(); ++i) {
    unsigned char letter = text[i];
    if (letter == '\\' && i + 3 < text.size()) {
      std::from_chars(&text[i + 1], &text[i + 3] + 1, letter, 8);
      i += 3;
    }
    path += static_cast<char>(letter);
  }
  return path;
}

// A mounted part of a hierarchy of control groups that may hold CPU quotas.
struct Mount {
  bool is_v2;
  std::string top_group;  // The group that `folder` shows, with no slash at the end.
  std::string folder;
};

// A line of mountinfo is "ID PARENT DEVICE TOP_GROUP FOLDER FLAGS [TAG...] - TYPE SOURCE OPTIONS".
std::optional<Mount> ParseMount(std::string_view line) {
  const std::vector<std::string_view> fields = Split(line, ' ');
  if (fields.size() < 10) return std::nullopt;
  const std::string_view type = fields[fields.size() - 3];
  if (type != "cgroup2" && !(type == "cgroup" && ListsCpu(fields.back()))) return std::nullopt;
  return Mount{type == "cgroup2", fields[3] == "/" ? "" : Unescape(fields[3]), Unescape(fields[4])};
}

// The path from the mount's top group to the process's, if the mount shows that. It starts with a
// slash, so its first name is empty and stands for the top group.
std::optional<std::string> FindGroup(const std::string& root, const Mount& mount) {
  std::ifstream groups(root + "/proc/self/cgroup");
  // A line is "ID:CONTROLLERS:GROUP", and v2's has no controllers.
  for (std::string id, controllers, group; std::getline(groups, id, ':') &&
                                           std::getline(groups, controllers, ':') &&
                                           std::getline(groups, group);) {
    if (mount.is_v2 ? !controllers.empty() : !ListsCpu(controllers)) continue;
    group += '/';
    if (!group.starts_with(mount.top_group + '/') || group.contains("/../")) break;
    return group.substr(mount.top_group.size());
  }
  return std::nullopt;
}

// One group's quota, in cores. Where it has none, v1 gives -1 and v2 gives "max".
std::optional<int64_t> ReadGroupQuota(const std::string& folder, bool is_v2) {
  int64_t quota = 0;
  int64_t period = 0;
  if (is_v2) {
    std::ifstream(folder + "/cpu.max") >> quota >> period;
  } else {
    std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return (quota - 1) / period + 1;
}

}  // namespace

int CountAllowedCores() {
#ifdef __linux__
  if (const auto affinity = ReadAffinity()) return CPU_COUNT(&affinity->allowed);
#endif
  return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
}

void SpreadOverAllowedCores([[maybe_unused]] std::thread::native_handle_type thread) {
#ifdef __linux__
  // Some sandboxes forbid the call, so it is made only where it changes something.
  const auto affinity = ReadAffinity();
  if (affinity && !CPU_EQUAL(&affinity->allowed, &affinity->caller)) {
    pthread_setaffinity_np(thread, sizeof(cpu_set_t), &affinity->allowed);
  }
#endif
}

std::optional<int64_t> ReadCpuQuota(const std::string& root) {
#ifndef __linux__
  if (root.empty()) return std::nullopt;
#endif
  std::optional<int64_t> tightest;
  std::ifstream mounts(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    const std::optional<Mount> mount = ParseMount(line);
    if (!mount) continue;
    const std::optional<std::string> group = FindGroup(root, *mount);
    if (!group) continue;
    std::string folder = root + mount->folder;
    for (const std::string_view name : Split(*group, '/')) {
      folder.append("/").append(name);
      const std::optional<int64_t> quota = ReadGroupQuota(folder, mount->is_v2);
      if (quota && (!tightest || *quota < *tightest)) tightest = quota;
    }
  }
  return tightest;
}

}  // namespace gbt
