#pragma once

#include <filesystem>
#include <string>

#include "core/base/status.h"
#include "core/models/program/descriptor.h"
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
  // Shows that the folder is in use, for as long as this process lives.
  Descriptor lock_;
};

// Removes the scratch folders whose keepers were killed, and ends the processes that they left.
void ClearAbandonedScratch();

// `text` with paths in scratch folders made relative, so that it is the same on every worker.
std::string WithoutScratchPaths(std::string text);

}  // namespace deme::program
