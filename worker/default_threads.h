#pragma once

#include <filesystem>
#include <optional>

namespace deme {

inline constexpr int kMaxThreads = 4096;

// The least of this process's CPU affinity, cgroup quota and Slurm allocation.
int DefaultThreads();

// The tightest CPU quota, in cores, of this process's cgroups (v1 or v2) and their ancestors.
// `root` is where /proc and /sys are found.
std::optional<double> CgroupQuota(const std::filesystem::path& root);

// The CPUs that Slurm gave this task, if it runs under Slurm.
std::optional<int> SlurmCpus();

}  // namespace deme
