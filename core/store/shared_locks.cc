#include "core/store/shared_locks.h"

#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <fstream>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"

namespace deme {
namespace {

// What kind of mount this is, if its byte-range locks, which SQLite takes, stay on this machine.
std::optional<std::string> LocalLocking(const std::string& type,
                                        const std::set<std::string>& options) {
  if (type == "nfs" || type == "nfs4") {
    for (const char* option : {"nolock", "local_lock=all", "local_lock=posix"}) {
      if (options.contains(option)) return absl::StrCat("NFS mounted with ", option);
    }
  }
  if (type == "lustre" && !options.contains("flock")) return "Lustre mounted without flock";
  if ((type == "cifs" || type == "smb3") && options.contains("nobrl")) {
    return "SMB mounted with nobrl";
  }
  if (type == "fuse.sshfs") return "SSHFS";
  return std::nullopt;
}

}  // namespace

absl::Status CheckLocksAreShared(const std::filesystem::path& file,
                                 const std::filesystem::path& mounts) {
  struct stat place = {};
  const std::filesystem::path folder = file.has_parent_path() ? file.parent_path() : ".";
  // Opening the file reports a missing folder.
  if (stat(file.c_str(), &place) != 0 && stat(folder.c_str(), &place) != 0) return absl::OkStatus();
  const std::string device = absl::StrCat(major(place.st_dev), ":", minor(place.st_dev));

  std::ifstream table(mounts);
  for (std::string line; std::getline(table, line);) {
    // ID PARENT DEVICE ROOT MOUNT_POINT ... - TYPE SOURCE OPTIONS
    const std::vector<std::string> fields = absl::StrSplit(line, ' ');
    if (fields.size() < 10 || fields[2] != device) continue;
    if (const auto mount =
            LocalLocking(fields[fields.size() - 3], absl::StrSplit(fields.back(), ','))) {
      return absl::FailedPreconditionError(absl::StrCat(
          folder.string(), " is on ", *mount,
          ", where other machines do not see this one's locks, so two could write there at once. "
          "Use a folder on a local disk and copy it afterwards, or a mount with shared locks"));
    }
  }
  return absl::OkStatus();
}

}  // namespace deme
