#include "core/folder/staging.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <set>
#include <utility>

namespace deme {
namespace {

namespace fs = std::filesystem;

constexpr char kStageName[] = ".staging";
// Each takes milliseconds. For more files it is quicker to sync their whole file system once.
constexpr size_t kMaxSingleSyncs = 200;

std::error_code LastError() { return {errno, std::generic_category()}; }

// Opens `path`, lets `use` work on it, and closes it. `use` gives false and sets errno on failure.
template <typename Use>
std::error_code WithFile(const fs::path& path, int flags, const Use& use) {
  const int file = open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (file < 0) return LastError();
  std::error_code error = use(file) ? std::error_code() : LastError();
  // On NFS, this may be where a full disk shows.
  if (close(file) != 0 && !error) error = LastError();
  return error;
}

bool WriteAll(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

absl::Status SyncWith(int (*sync)(int), const fs::path& path) {
  // Some file systems cannot sync a folder.
  const std::error_code error =
      WithFile(path, O_RDONLY, [sync](int file) { return sync(file) == 0 || errno == EINVAL; });
  return error ? FileError("write", path, error) : absl::OkStatus();
}

// Removes any link on the way from `root` down `subfolders`, which would lead out of it.
std::error_code CutLinks(fs::path root, const fs::path& subfolders) {
  for (const fs::path& name : subfolders) {
    std::error_code ignored;
    if (fs::is_symlink(root /= name, ignored) && unlink(root.c_str()) != 0) return LastError();
  }
  return {};
}

// Unlike `create_directories`, never brings back a `root` that was removed to stop the writing.
std::error_code MakeSubfolders(fs::path root, const fs::path& subfolders) {
  std::error_code error = CutLinks(root, subfolders);
  for (const fs::path& name : subfolders) {
    if (!error) fs::create_directory(root /= name, error);
  }
  return error;
}

}  // namespace

absl::Status Sync(const fs::path& path) { return SyncWith(fsync, path); }

absl::Status FileError(const char* verb, const fs::path& path, std::error_code error) {
  const std::string message =
      absl::StrCat("cannot ", verb, " ", path.string(), ": ", error.message());
  return error.value() == ENOSPC || error.value() == EDQUOT ? absl::ResourceExhaustedError(message)
                                                            : absl::InternalError(message);
}

Staging::Staging(fs::path folder) : folder_(std::move(folder)), stage_(folder_ / kStageName) {
  std::error_code ignored;
  fs::remove_all(stage_, ignored);
}

Staging::~Staging() {
  std::error_code ignored;
  fs::remove_all(stage_, ignored);
}

absl::Status Staging::Append(const std::string& path, std::string_view bytes) {
  std::error_code error;
  int flags = O_WRONLY | O_APPEND;
  if (!Has(path)) {
    error = MakeSubfolders(folder_, (fs::path(kStageName) / path).parent_path());
    flags |= O_CREAT | O_EXCL;
    paths_.push_back(path);
  }
  if (!error)
    error = WithFile(stage_ / path, flags, [&](int file) { return WriteAll(file, bytes); });
  return error ? FileError("write", folder_ / path, error) : absl::OkStatus();
}

bool Staging::Has(const std::string& path) const {
  std::error_code ignored;
  return fs::exists(stage_ / path, ignored);
}

absl::Status Staging::Publish(const std::string& seal, const std::vector<std::string>& stale) {
  // All that can run out of room comes first.
  const bool many = paths_.size() > kMaxSingleSyncs;
  if (many) DEME_RETURN_IF_ERROR(SyncWith(syncfs, stage_));
  std::set<fs::path> subfolders;
  for (const std::string& path : paths_) {
    if (!many) DEME_RETURN_IF_ERROR(Sync(stage_ / path));
    subfolders.insert(fs::path(path).parent_path());
  }
  std::error_code error;
  for (const fs::path& subfolder : subfolders) {
    error = MakeSubfolders(folder_, subfolder);
    if (error) return FileError("make", folder_ / subfolder, error);
  }

  for (const std::string& path : stale) {
    error = CutLinks(folder_, fs::path(path).parent_path());
    if (!error) fs::remove(folder_ / path, error);
    if (error) return FileError("remove", folder_ / path, error);
  }
  for (const std::string& path : paths_) {
    if (path != seal) DEME_RETURN_IF_ERROR(Move(path));
  }
  for (const fs::path& subfolder : subfolders) DEME_RETURN_IF_ERROR(Sync(folder_ / subfolder));
  DEME_RETURN_IF_ERROR(Move(seal));
  return Sync(folder_);
}

absl::Status Staging::Move(const std::string& path) const {
  std::error_code error;
  fs::rename(stage_ / path, folder_ / path, error);
  return error ? FileError("write", folder_ / path, error) : absl::OkStatus();
}

}  // namespace deme
