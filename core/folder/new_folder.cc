#include "core/folder/new_folder.h"

#include <unistd.h>

#include "core/base/refusal.h"

namespace deme {

namespace fs = std::filesystem;

absl::Status CheckVacant(const fs::path& folder) {
  std::error_code error;
  if (!fs::exists(fs::symlink_status(folder, error))) return absl::OkStatus();
  if (fs::is_directory(folder, error) && fs::is_empty(folder, error)) return absl::OkStatus();
  if (const std::vector<fs::path> entries(fs::directory_iterator(folder, error), {});
      entries.size() == 1 && entries[0].filename().string().starts_with(".")) {
    return absl::AlreadyExistsError(absl::StrCat(folder.string(), " looks empty, but holds ",
                                                 entries[0].filename().string(),
                                                 "; remove that, or choose another --out"));
  }
  return absl::AlreadyExistsError(
      absl::StrCat(folder.string(), " exists and is never overwritten; choose another name"));
}

NewFolders::~NewFolders() {
  for (; !created_.empty(); created_.pop_back()) rmdir(created_.back().c_str());
}

absl::Status NewFolders::Create(const fs::path& folder) {
  fs::path path;
  for (const fs::path& name : folder) {
    path /= name;
    std::error_code error;
    if (fs::create_directory(path, error)) created_.push_back(path);
    if (std::error_code ignored; error && !fs::is_directory(path, ignored)) {
      return Refusal("cannot create the folder ", path.string(), ": ", error.message());
    }
  }
  return absl::OkStatus();
}

}  // namespace deme
