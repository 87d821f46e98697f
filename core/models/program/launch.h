#pragma once

// What a keeper does for each program. Starting and ending need a process with one thread.

#include <sys/types.h>

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "core/base/status.h"

namespace deme::program {

// ABORTED, for a value of `errno`.
absl::Status SystemFailure(const std::string& what, int error);

// Starts a program in `folder` and in a session of its own, with `streams` as its only descriptors.
absl::StatusOr<pid_t> Spawn(std::vector<std::string> arguments, const std::filesystem::path& folder,
                            const std::array<int, 3>& streams);

// Of a process and of the children that it has waited for; 0 if it is gone.
double CpuSecondsOf(pid_t process);

// Kills and reaps this process's children until it has none. A subreaper so ends all descendants.
void EndDescendants();

// Kills what is left of a program that was started in `folder`, when its keeper is gone.
void EndProcessesOf(const std::filesystem::path& folder);

}  // namespace deme::program
