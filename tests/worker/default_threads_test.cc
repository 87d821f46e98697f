#include "worker/default_threads.h"

#include <gtest/gtest.h>
#include <sched.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <map>

namespace deme {
namespace {

namespace fs = std::filesystem;

constexpr char kUnified[] = "30 23 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n";

std::optional<double> QuotaWith(const std::map<std::string, std::string>& files) {
  const fs::path root = fs::temp_directory_path() / ("deme-cgroups-" + std::to_string(getpid()));
  for (const auto& [name, text] : files) {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }
  const std::optional<double> quota = CgroupQuota(root);
  fs::remove_all(root);
  return quota;
}

TEST(CgroupQuota, TakesTheTightestAncestorInV2) {
  EXPECT_EQ(QuotaWith({{"proc/self/mountinfo", kUnified},
                       {"proc/self/cgroup", "0::/pods/pod/container\n"},
                       {"sys/fs/cgroup/pods/cpu.max", "800000 100000\n"},
                       {"sys/fs/cgroup/pods/pod/cpu.max", "250000 100000\n"},
                       {"sys/fs/cgroup/pods/pod/container/cpu.max", "max 100000\n"},
                       {"sys/fs/cgroup/pods/other/cpu.max", "50000 100000\n"}}),
            2.5);
}

TEST(CgroupQuota, ReadsAContainersOwnRoot) {
  EXPECT_EQ(QuotaWith({{"proc/self/mountinfo", kUnified},
                       {"proc/self/cgroup", "0::/\n"},
                       {"sys/fs/cgroup/cpu.max", "50000 100000\n"}}),
            0.5);
  EXPECT_EQ(
      QuotaWith({{"proc/self/mountinfo",
                  "34 30 0:29 /docker/a /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
                  "35 30 0:30 /docker/a /sys/fs/cgroup/cpu ro - cgroup cgroup rw,cpu,cpuacct\n"},
                 {"proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/a/inner\n"},
                 {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                 {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"},
                 {"sys/fs/cgroup/cpu/inner/cpu.cfs_quota_us", "150000\n"},
                 {"sys/fs/cgroup/cpu/inner/cpu.cfs_period_us", "50000\n"}}),
      3);
}

TEST(CgroupQuota, IsAbsentWithoutALimit) {
  EXPECT_EQ(QuotaWith({{"proc/self/mountinfo", kUnified},
                       {"proc/self/cgroup", "0::/user\n"},
                       {"sys/fs/cgroup/user/cpu.max", "max 100000\n"}}),
            std::nullopt);
  EXPECT_EQ(QuotaWith({}), std::nullopt);
}

TEST(DefaultThreads, FollowsSlurmAndAffinity) {
  setenv("SLURM_CPUS_ON_NODE", "64", 1);
  setenv("SLURM_CPUS_PER_TASK", "1", 1);
  EXPECT_EQ(DefaultThreads(), 1);
  unsetenv("SLURM_CPUS_PER_TASK");
  EXPECT_EQ(SlurmCpus(), 64);

  cpu_set_t all;
  ASSERT_EQ(sched_getaffinity(0, sizeof(all), &all), 0);
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  ASSERT_EQ(sched_setaffinity(0, sizeof(one), &one), 0);
  EXPECT_EQ(DefaultThreads(), 1);
  sched_setaffinity(0, sizeof(all), &all);
  unsetenv("SLURM_CPUS_ON_NODE");
}

}  // namespace
}  // namespace deme
