#include "worker/default_threads.h"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

namespace deme {
namespace {

namespace fs = std::filesystem;

bool NamesCpu(const std::string& list) { return absl::StrContains("," + list + ",", ",cpu,"); }

// This process's group in the unified hierarchy, or in the v1 hierarchy of the CPU controller.
std::optional<fs::path> OwnGroup(const fs::path& root, bool unified) {
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() == 3 && (unified ? fields[1].empty() : NamesCpu(fields[1]))) return fields[2];
  }
  return std::nullopt;
}

// No limit is "max" in v2, and -1 in v1.
std::optional<double> QuotaOf(const fs::path& group, bool unified) {
  double quota = 0;
  double period = 0;
  if (unified) {
    std::ifstream(group / "cpu.max") >> quota >> period;
  } else {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return quota / period;
}

int AffinityCpus() {
  std::vector<cpu_set_t> sets(16);
  const size_t bytes = sets.size() * sizeof(cpu_set_t);
  if (sched_getaffinity(0, bytes, sets.data()) == 0) return CPU_COUNT_S(bytes, sets.data());
  return static_cast<int>(std::thread::hardware_concurrency());
}

}  // namespace

std::optional<double> CgroupQuota(const fs::path& root) {
  std::optional<double> tightest;
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    // ID PARENT DEVICE ROOT MOUNT_POINT ... - TYPE SOURCE OPTIONS
    const std::vector<std::string> fields = absl::StrSplit(line, ' ');
    if (fields.size() < 10) continue;
    const std::string& type = fields[fields.size() - 3];
    const bool unified = type == "cgroup2";
    if (!unified && !(type == "cgroup" && NamesCpu(fields.back()))) continue;
    const std::optional<fs::path> own = OwnGroup(root, unified);
    if (!own) continue;

    // A container may see only the part of the hierarchy from its own group down.
    fs::path below = own->lexically_relative(fields[3]);
    if (below.string().starts_with("..")) below.clear();
    for (;; below = below.parent_path()) {
      const std::optional<double> quota =
          QuotaOf(root / fs::path(fields[4]).relative_path() / below, unified);
      if (quota && (!tightest || *quota < *tightest)) tightest = quota;
      if (below.empty()) break;
    }
  }
  return tightest;
}

std::optional<int> SlurmCpus() {
  for (const char* name : {"SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"}) {
    const char* value = std::getenv(name);
    if (value != nullptr && std::atoi(value) > 0) return std::atoi(value);
  }
  return std::nullopt;
}

int DefaultThreads() {
  const double quota = std::ceil(CgroupQuota("/").value_or(kMaxThreads));
  const int allowed = std::min({AffinityCpus(), SlurmCpus().value_or(kMaxThreads),
                                static_cast<int>(std::min<double>(quota, kMaxThreads))});
  return std::max(allowed, 1);
}

}  // namespace deme
