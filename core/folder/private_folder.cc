#include "core/folder/private_folder.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/folder/staging.h"
#include "core/store/store.h"

namespace deme {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kOthersRights = S_IRWXG | S_IRWXO;
constexpr mode_t kOthersWriting = S_IWGRP | S_IWOTH;

absl::Status Withdraw(mode_t rights, const fs::path& path, const struct stat& now) {
  const auto refuse = [&](const std::string& cause) {
    return absl::FailedPreconditionError(
        absl::StrCat(path.string(), " cannot be kept from other accounts: ", cause,
                     ". Choose a folder of your own, such as a new one within it"));
  };
  if ((now.st_mode & S_ISVTX) != 0) return refuse("it is for everybody's use");
  if (now.st_uid != geteuid() && geteuid() != 0) return refuse("it belongs to one of them");
  if ((now.st_mode & rights) == 0 || chmod(path.c_str(), now.st_mode & ALLPERMS & ~rights) == 0) {
    return absl::OkStatus();
  }
  return refuse(std::generic_category().message(errno));
}

}  // namespace

absl::Status MakeDataFolderPrivate(const fs::path& folder) {
  std::vector<fs::path> store_files;
  bool serves_more = false;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    const std::string name = at->path().filename();
    if (name.starts_with(kCoordinatorStoreName)) store_files.push_back(at->path());
    std::error_code ignored;
    serves_more |= at->is_directory(ignored) && name != "lost+found" && !name.starts_with('.');
  }
  struct stat now = {};
  if (!error && stat(folder.c_str(), &now) != 0) error = {errno, std::generic_category()};
  if (error) return FileError("read", folder, error);
  DEME_RETURN_IF_ERROR(Withdraw(serves_more ? kOthersWriting : kOthersRights, folder, now));

  for (const fs::path& file : store_files) {
    // The store refuses links, and what they lead to is not this folder's to change.
    if (lstat(file.c_str(), &now) != 0 || !S_ISREG(now.st_mode) || now.st_nlink > 1) continue;
    DEME_RETURN_IF_ERROR(Withdraw(kOthersRights, file, now));
  }
  return absl::OkStatus();
}

}  // namespace deme
