#pragma once

#include <filesystem>

#include "core/base/status.h"

namespace deme {

// FAILED_PRECONDITION, with advice, if `file` would be on a network file system whose locks other
// machines do not see: two of them could then write one store. `mounts` is a table in the format of
// proc_pid_mountinfo(5).
absl::Status CheckLocksAreShared(const std::filesystem::path& file,
                                 const std::filesystem::path& mounts = "/proc/self/mountinfo");

}  // namespace deme
