#pragma once

// What a keeper does for each program. Starting and ending need a process with one thread.

#include <sys/types.h>

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "program.pb.h"

namespace deme::program {

// A folder in $TMPDIR that only this user can enter. It is removed with all that is in it.
class Scratch {
 public:
  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  absl::Status Create(const v1::Program::Files& files);
  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// `text` with paths in scratch folders made relative, so that it is the same on every worker.
std::string WithoutScratchPaths(std::string text);

// Starts a program in `folder` and in a session of its own, with `streams` as its only descriptors.
absl::StatusOr<pid_t> Spawn(std::vector<std::string> arguments, const std::filesystem::path& folder,
                            const std::array<int, 3>& streams);

// Of a process and of the children that it has waited for; 0 if it is gone.
double CpuSecondsOf(pid_t process);

// Kills and reaps this process's children until it has none. A subreaper so ends all descendants.
void EndDescendants();

}  // namespace deme::program
