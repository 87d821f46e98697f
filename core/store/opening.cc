#include "core/store/opening.h"

#include <sys/stat.h>

#include <cstdint>
#include <fstream>
#include <system_error>

#include "core/store/format.h"
#include "core/store/shared_locks.h"

namespace deme {
namespace {

namespace fs = std::filesystem;

// SQLite's smallest page.
constexpr uintmax_t kLeastBytes = 512;
constexpr char kCreationSuffix[] = "-new";

// SQLite takes an empty file for a new database. This one stands beside a store until it has its
// tables, and so tells a creation that was cut off from a store that has lost its contents.
fs::path CreationMark(fs::path file) { return file += kCreationSuffix; }

absl::Status CheckNotEmptied(const fs::path& file) {
  std::error_code ignored;
  const auto is_empty = [&] { return fs::file_size(file, ignored) < kLeastBytes; };
  // Twice, since another process may have just finished creating it.
  if (is_empty() && !fs::exists(CreationMark(file), ignored) && is_empty()) {
    return DamagedFile(file, "it is empty");
  }
  return absl::OkStatus();
}

// Writing through a link would change a file elsewhere, such as another folder's or a snapshot's.
absl::Status CheckNoLinks(const fs::path& store) {
  for (const char* suffix : {"", "-journal", "-wal", "-shm", kCreationSuffix}) {
    const std::string file = store.string() + suffix;
    struct stat facts = {};
    if (lstat(file.c_str(), &facts) != 0) continue;
    if (!S_ISLNK(facts.st_mode) && !(S_ISREG(facts.st_mode) && facts.st_nlink > 1)) continue;
    return absl::FailedPreconditionError(absl::StrCat(
        file, " is a ", S_ISLNK(facts.st_mode) ? "symbolic" : "hard",
        " link, so writing it would change a file elsewhere too. Put a copy in its place"));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Database> OpenStoreToWrite(const fs::path& file) {
  DEME_RETURN_IF_ERROR(CheckNoLinks(file));
  DEME_RETURN_IF_ERROR(CheckLocksAreShared(file));
  DEME_RETURN_IF_ERROR(CheckNotEmptied(file));
  std::error_code ignored;
  const bool is_new = !fs::exists(file, ignored);
  // If this fails, so does SQLite, with the cause.
  if (is_new) std::ofstream(CreationMark(file)).close();
  DEME_ASSIGN_OR_RETURN(Database database, Database::Open(file, /*create=*/true));
  if (!database.HasLocks()) {
    if (is_new && fs::remove(file, ignored)) fs::remove(CreationMark(file), ignored);
    return absl::FailedPreconditionError(
        absl::StrCat(file.string(),
                     " is on a file system without locks, so two processes could write it at "
                     "once. Use a folder on a local disk and copy it afterwards"));
  }
  DEME_RETURN_IF_ERROR(PrepareToWrite(database));
  fs::remove(CreationMark(file), ignored);
  return database;
}

absl::StatusOr<Database> OpenStoreToRead(const fs::path& file) {
  DEME_RETURN_IF_ERROR(CheckNotEmptied(file));
  DEME_ASSIGN_OR_RETURN(Database database, Database::Open(file, /*create=*/false));
  if (!database.HasLocks()) {
    DEME_ASSIGN_OR_RETURN(database, Database::OpenWithoutLocks(file));
  }
  DEME_RETURN_IF_ERROR(PrepareToRead(database));
  return database;
}

}  // namespace deme
