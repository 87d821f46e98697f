#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>

#include "core/base/status.h"
#include "core/folder/new_folder.h"

namespace deme {

// A new folder in the making, under a hidden name until it is whole. Whatever is not published goes
// with this object.
class DraftFolder {
 public:
  // `out` must be missing or empty. First clears away the drafts that killed processes have left
  // in it or beside it.
  static absl::StatusOr<std::unique_ptr<DraftFolder>> Create(const std::filesystem::path& out);
  ~DraftFolder();

  // Where to write.
  const std::filesystem::path& path() const { return contents_; }

  // Empties it, to start over.
  absl::Status Clear();
  // Puts it in the place of `out`. Where files have to move one by one, `seal` goes last.
  absl::Status Publish(const std::string& seal);
  // Puts its file `name` in the place of `out` instead, which must then be missing.
  absl::Status PublishFile(const std::string& name);

  // For a thread that ends the process while another may still write. Unless it is published,
  // removes the draft and calls `end_process`, which must not return.
  void Abandon(void (*end_process)());

 private:
  DraftFolder() = default;

  absl::Status Start(const std::filesystem::path& out);
  void Remove();

  std::mutex mutex_;
  std::filesystem::path out_;
  // Holds `contents_`, and a file that is locked for as long as this process lives.
  std::filesystem::path hidden_;
  std::filesystem::path contents_;
  int lock_ = -1;
  bool fills_ = false;
  bool published_ = false;
  std::unique_ptr<NewFolders> parents_ = std::make_unique<NewFolders>();
};

}  // namespace deme
