#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "core/base/status.h"

namespace deme {

// "cannot VERB PATH: cause". A full disk or quota is RESOURCE_EXHAUSTED.
absl::Status FileError(const char* verb, const std::filesystem::path& path, std::error_code error);

// Puts a file, or a folder's list of files, on disk.
absl::Status Sync(const std::filesystem::path& path);

// Gathers files in a hidden subfolder, so that they reach their places whole or not at all. A
// link in the place of a file or subfolder is replaced, and what it leads to stays as it is.
class Staging {
 public:
  // Clears away what a crash has left there.
  explicit Staging(std::filesystem::path folder);
  // Removes whatever was not published.
  ~Staging();
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;

  // `path` is within the folder.
  absl::Status Append(const std::string& path, std::string_view bytes);
  bool Has(const std::string& path) const;

  // Puts everything on disk and moves it into place, and removes the `stale` files. Only when all
  // that is on disk too does the file `seal` follow.
  absl::Status Publish(const std::string& seal, const std::vector<std::string>& stale = {});

 private:
  absl::Status Move(const std::string& path) const;

  std::filesystem::path folder_;
  std::filesystem::path stage_;
  std::vector<std::string> paths_;
};

}  // namespace deme
