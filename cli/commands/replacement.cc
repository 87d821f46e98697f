#include "cli/commands/replacement.h"

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <random>

#include "cli/terminal/stop_signal.h"
#include "core/base/refusal.h"
#include "core/folder/new_folder.h"
#include "core/folder/staging.h"

namespace deme::cli {
namespace {

absl::Status WriteThrough(const std::filesystem::path& draft, const std::filesystem::path& target,
                          const std::string& bytes) {
  std::error_code error;
  std::ofstream file(draft, std::ios::binary);
  if (const auto old = std::filesystem::status(target, error); file && exists(old))
    std::filesystem::permissions(draft, old.permissions(), error);
  file << bytes;
  file.close();
  if (!file) return FileError("write", target, {errno, std::generic_category()});
  DEME_RETURN_IF_ERROR(Sync(draft));
  std::filesystem::rename(draft, target, error);
  return error ? FileError("write", target, error) : absl::OkStatus();
}

}  // namespace

absl::Status Replace(const std::string& out,
                     const std::function<absl::StatusOr<std::string>()>& produce) {
  std::error_code error;
  const std::filesystem::path target =
      std::filesystem::weakly_canonical(std::filesystem::absolute(out, error), error);
  if (error) return FileError("write", out, error);
  if (exists(target, error)) {
    if (!is_regular_file(target, error)) return Refusal("--out: ", out, " is not a file");
    if (access(target.c_str(), W_OK) != 0)
      return FileError("write", out, {errno, std::generic_category()});
  }
  DEME_ASSIGN_OR_RETURN(const std::string bytes, produce());

  // So far a signal has left nothing behind. What remains is short, and is seen through.
  CatchStopSignals();
  NewFolders folders;
  DEME_RETURN_IF_ERROR(folders.Create(target.parent_path()));
  const std::filesystem::path draft =
      target.parent_path() / absl::StrCat(".deme-draft-", absl::Hex(std::random_device()()));
  absl::Status status = WriteThrough(draft, target, bytes);
  if (!status.ok()) std::filesystem::remove(draft, error);
  return status;
}

}  // namespace deme::cli
