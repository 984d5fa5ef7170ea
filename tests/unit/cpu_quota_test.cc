// Reading a container's CPU quota, from mock trees of the files in /proc and /sys.
#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "core/base/cores.h"

namespace gbt::test {
namespace {

constexpr int64_t kNoQuota = -1;

class MockSystem {
 public:
  MockSystem() { REQUIRE(mkdtemp(root_.data()) != nullptr); }
  ~MockSystem() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
  }

  void Write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(root_ + path).parent_path());
    std::ofstream(root_ + path) << text << '\n';
  }

  void SetV1Quota(const std::string& folder, const char* quota) const {
    Write(folder + "/cpu.cfs_quota_us", quota);
    Write(folder + "/cpu.cfs_period_us", "100000");
  }

  int64_t Quota() const { return ReadCpuQuota(root_).value_or(kNoQuota); }

 private:
  std::string root_ = std::filesystem::temp_directory_path() / "gbtkit-XXXXXX";
};

constexpr const char* kV2Mounts =
    "22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n"
    "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 master:2 - cgroup2 cgroup2 rw,nsdelegate";

TEST_CASE_FIXTURE(MockSystem, "v2 in a container: the quota is rounded up to whole cores") {
  Write("/proc/self/mountinfo", kV2Mounts);
  Write("/proc/self/cgroup", "0::/");
  for (const auto& [text, cores] : {std::pair<const char*, int64_t>{"200000 100000", 2},
                                    {"200001 100000", 3},
                                    {"1000 100000", 1},
                                    {"9223372036854775807 2", int64_t{1} << 62},
                                    {"max 100000", kNoQuota},
                                    {"100000 0", kNoQuota},
                                    {"", kNoQuota}}) {
    Write("/sys/fs/cgroup/cpu.max", text);
    CHECK(Quota() == cores);
  }
}

TEST_CASE_FIXTURE(MockSystem, "nested v2 groups: the tightest of the ancestors holds") {
  Write("/proc/self/mountinfo", kV2Mounts);
  Write("/proc/self/cgroup", "0::/pods/pod:1/job");
  Write("/sys/fs/cgroup/pods/other/cpu.max", "100000 100000");
  Write("/sys/fs/cgroup/pods/pod:1/job/child/cpu.max", "100000 100000");
  CHECK(Quota() == kNoQuota);
  Write("/sys/fs/cgroup/pods/pod:1/job/cpu.max", "600000 100000");
  CHECK(Quota() == 6);
  Write("/sys/fs/cgroup/pods/pod:1/cpu.max", "max 100000");
  Write("/sys/fs/cgroup/pods/cpu.max", "200000 50000");
  CHECK(Quota() == 4);
  Write("/sys/fs/cgroup/cpu.max", "800000 100000");
  CHECK(Quota() == 4);
}

TEST_CASE_FIXTURE(MockSystem, "v1 beside v2: the cpu controller's group and its ancestors count") {
  Write("/proc/self/mountinfo",
        "31 25 0:27 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n"
        "32 25 0:28 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
        "33 25 0:29 / /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct");
  Write("/proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/jobs/one\n0::/other");
  SetV1Quota("/sys/fs/cgroup/cpuset/jobs/one", "100000");
  SetV1Quota("/sys/fs/cgroup/cpu,cpuacct/other", "100000");
  SetV1Quota("/sys/fs/cgroup/cpu,cpuacct/jobs/one", "-1");
  CHECK(Quota() == kNoQuota);
  SetV1Quota("/sys/fs/cgroup/cpu,cpuacct/jobs", "450000");
  CHECK(Quota() == 5);
  SetV1Quota("/sys/fs/cgroup/cpu,cpuacct/jobs/one", "300000");
  CHECK(Quota() == 3);
}

TEST_CASE_FIXTURE(MockSystem, "v1 in a container: the mount starts at the container's group") {
  Write("/proc/self/mountinfo",
        R"(40 35 0:29 /box\134x2d1 /my\040groups ro master:9 - cgroup cgroup rw,cpuacct,cpu)");
  SetV1Quota("/my groups", "400000");
  SetV1Quota("/my groups/job", "200000");
  Write("/proc/self/cgroup", R"(4:cpuacct,cpu:/box\x2d1)");
  CHECK(Quota() == 4);
  Write("/proc/self/cgroup", R"(4:cpuacct,cpu:/box\x2d1/job)");
  CHECK(Quota() == 2);
  Write("/proc/self/cgroup", R"(4:cpuacct,cpu:/box\x2d10)");
  CHECK(Quota() == kNoQuota);
}

TEST_CASE_FIXTURE(MockSystem, "files that are missing, garbled or of other groups give no quota") {
  Write("/sys/fs/cgroup/cpu.max", "100000 100000");
  CHECK(Quota() == kNoQuota);
  Write("/proc/self/mountinfo", kV2Mounts);
  CHECK(Quota() == kNoQuota);
  for (const char* groups : {"", "0:", "0::/../outside"}) {
    Write("/proc/self/cgroup", groups);
    CHECK(Quota() == kNoQuota);
  }
  Write("/proc/self/cgroup", "0::/");
  CHECK(Quota() == 1);
  Write("/proc/self/mountinfo", "\n- cgroup2 cgroup2 rw\n1 2 3 \\ \\04 6 - cgroup2 cgroup2 rw");
  CHECK(Quota() == kNoQuota);
}

}  // namespace
}  // namespace gbt::test
