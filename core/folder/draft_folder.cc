#include "core/folder/draft_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <iterator>
#include <random>
#include <vector>

#include "core/folder/staging.h"

namespace deme {
namespace {

namespace fs = std::filesystem;

constexpr char kPrefix[] = ".deme-fetch-";
constexpr char kLockName[] = "lock";
// A draft without a lock file is about to get one, or is of a release that had none.
constexpr std::chrono::hours kUnlockedLife(24);
// A thread that still writes can put a file in a folder that is being removed.
constexpr int kRemovalAttempts = 100;

std::vector<fs::path> Entries(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    entries.push_back(at->path());
  }
  return entries;
}

bool IsLeftOver(const fs::path& draft) {
  if (std::error_code ignored; fs::is_symlink(draft, ignored)) return false;
  const int lock = open((draft / kLockName).c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW);
  if (lock < 0) {
    if (errno != ENOENT) return false;
    std::error_code error;
    const fs::file_time_type changed = fs::last_write_time(draft, error);
    return !error && fs::file_time_type::clock::now() - changed > kUnlockedLife;
  }
  const bool is_free = flock(lock, LOCK_EX | LOCK_NB) == 0;
  close(lock);
  return is_free;
}

void ClearLeftovers(const fs::path& folder) {
  for (const fs::path& entry : Entries(folder)) {
    std::error_code ignored;
    if (entry.filename().string().starts_with(kPrefix) && IsLeftOver(entry)) {
      fs::remove_all(entry, ignored);
    }
  }
}

}  // namespace

absl::StatusOr<std::unique_ptr<DraftFolder>> DraftFolder::Create(const fs::path& out) {
  std::unique_ptr<DraftFolder> draft(new DraftFolder);
  DEME_RETURN_IF_ERROR(draft->Start(out));
  return draft;
}

absl::Status DraftFolder::Start(const fs::path& out) {
  std::error_code error;
  out_ = fs::absolute(out, error);
  while (!out_.has_filename() && out_.has_relative_path()) out_ = out_.parent_path();
  ClearLeftovers(out_);
  ClearLeftovers(out_.parent_path());
  DEME_RETURN_IF_ERROR(CheckVacant(out));

  // A folder that exists, empty, may be a mount point or somebody's working directory, so it is
  // filled and not replaced.
  fills_ = fs::exists(out_, error);
  hidden_ = (fills_ ? out_ : out_.parent_path()) /
            absl::StrCat(kPrefix, absl::Hex(std::random_device()(), absl::kZeroPad8));
  contents_ = hidden_ / "contents";
  DEME_RETURN_IF_ERROR(parents_->Create(contents_));

  // It gets its name only once it is locked. Where locks fail, they fail for `IsLeftOver` too.
  const fs::path unnamed = hidden_ / "new-lock";
  lock_ = open(unnamed.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (lock_ < 0) return FileError("write", out_, {errno, std::generic_category()});
  flock(lock_, LOCK_EX);
  fs::rename(unnamed, hidden_ / kLockName, error);
  return error ? FileError("write", out_, error) : absl::OkStatus();
}

DraftFolder::~DraftFolder() {
  const std::lock_guard lock(mutex_);
  Remove();
}

void DraftFolder::Remove() {
  if (hidden_.empty()) return;
  std::error_code error;
  for (int attempt = 0; attempt < kRemovalAttempts; ++attempt) {
    fs::remove_all(contents_, error);
    if (!error) break;
  }
  // NFS keeps a folder for as long as a file in it is open.
  if (lock_ >= 0) close(lock_);
  fs::remove_all(hidden_, error);
  parents_.reset();
}

absl::Status DraftFolder::Clear() {
  for (const fs::path& entry : Entries(contents_)) {
    std::error_code error;
    fs::remove_all(entry, error);
    if (error) return FileError("remove", entry, error);
  }
  return absl::OkStatus();
}

absl::Status DraftFolder::Publish(const std::string& seal) {
  const std::lock_guard lock(mutex_);
  std::error_code error;
  if (fills_) {
    if (Entries(out_).size() != 1) return CheckVacant(out_);
    std::vector<fs::path> entries = Entries(contents_);
    std::ranges::partition(entries, [&](const fs::path& at) { return at.filename() != seal; });
    for (const fs::path& entry : entries) {
      if (!error) fs::rename(entry, out_ / entry.filename(), error);
    }
  } else {
    // This fails if something has appeared there meanwhile, other than an empty folder.
    fs::rename(contents_, out_, error);
  }
  if (error) return FileError("write", out_, error);
  published_ = true;
  // A parent that may be written but not read cannot be synced.
  Sync(hidden_.parent_path()).IgnoreError();
  return absl::OkStatus();
}

absl::Status DraftFolder::PublishFile(const std::string& name) {
  const std::lock_guard lock(mutex_);
  std::error_code error;
  // Unlike renaming, linking never replaces what has appeared meanwhile. Not all file systems can.
  fs::create_hard_link(contents_ / name, out_, error);
  if (error) {
    DEME_RETURN_IF_ERROR(CheckVacant(out_));
    fs::rename(contents_ / name, out_, error);
  }
  if (error) return FileError("write", out_, error);
  published_ = true;
  Sync(hidden_.parent_path()).IgnoreError();
  return absl::OkStatus();
}

void DraftFolder::Abandon(void (*end_process)()) {
  const std::lock_guard lock(mutex_);
  if (published_) return;
  Remove();
  end_process();
}

}  // namespace deme
