#pragma once

#include <filesystem>
#include <vector>

#include "core/base/status.h"

namespace deme {

// OK if `folder` is missing or empty, and so can take results without anything being lost.
absl::Status CheckVacant(const std::filesystem::path& folder);

// Creates folders, and removes those that are still empty when it goes.
class NewFolders {
 public:
  NewFolders() = default;
  NewFolders(const NewFolders&) = delete;
  NewFolders& operator=(const NewFolders&) = delete;
  ~NewFolders();

  // With its parents. It may exist.
  absl::Status Create(const std::filesystem::path& folder);

 private:
  std::vector<std::filesystem::path> created_;
};

}  // namespace deme
