// Copies the store while it is in use.

#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <system_error>
#include <thread>

#include "core/store/store.h"

namespace deme {
namespace {

namespace fs = std::filesystem;

// 4 MB, so that a step holds nobody up.
constexpr int kPagesPerStep = 256;
constexpr size_t kPieceBytes = size_t{1} << 20;
// What the copy leaves free, so that the store itself can go on growing.
constexpr uintmax_t kSpareBytes = uintmax_t{64} << 20;

absl::Status CheckRoom(const fs::path& store) {
  std::error_code error;
  const uintmax_t needed = fs::file_size(store, error) + kSpareBytes;
  if (error || fs::space(store, error).available >= needed) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      "a backup needs ", needed / 1'000'000, " MB free beside ", store.string(),
      " while it is made. Free that much, or stop the coordinator and copy that file"));
}

// A database in a file without a name, so that not even a crash leaves it behind.
absl::StatusOr<Database> OpenScratch(std::string path, std::ifstream& bytes) {
  path += "-backup-XXXXXX";
  const int file = mkstemp(path.data());
  if (file < 0) {
    return absl::InternalError(
        absl::StrCat("cannot create ", path, ": ", std::generic_category().message(errno)));
  }
  close(file);
  bytes.open(path, std::ios::binary);
  absl::StatusOr<Database> database = Database::Open(path, /*create=*/false);
  unlink(path.c_str());
  if (database.ok()) {
    DEME_RETURN_IF_ERROR(
        database->RunScript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF"));
  }
  return database;
}

}  // namespace

absl::Status Store::CopyTo(Database& target, const std::function<bool()>& is_wanted) {
  std::unique_lock lock(mutex_);
  if (after_commit_) return absl::FailedPreconditionError("another backup is being made");
  DEME_ASSIGN_OR_RETURN(Database::Copy copy, database_.StartCopy(target));
  absl::StatusOr<bool> done = false;
  const auto goes_on = [&done] { return done.ok() && !*done; };
  // A step does nothing while there are uncommitted writes, which in a busy store is nearly always.
  after_commit_ = [&] {
    if (goes_on()) done = copy.Step(kPagesPerStep);
  };
  while (goes_on()) {
    lock.unlock();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    const bool wanted = is_wanted();
    lock.lock();
    if (!wanted) done = absl::CancelledError("the backup is no longer wanted");
    after_commit_();
  }
  after_commit_ = nullptr;
  return done.status();
}

absl::Status Store::BackUp(const std::function<bool()>& is_wanted, const PieceVisitor& visit) {
  DEME_RETURN_IF_ERROR(CheckRoom(database_.path()));
  std::ifstream bytes;
  DEME_ASSIGN_OR_RETURN(Database scratch, OpenScratch(database_.path(), bytes));
  DEME_RETURN_IF_ERROR(CopyTo(scratch, is_wanted));
  std::string piece(kPieceBytes, '\0');
  for (bool more = true; more;) {
    piece.resize(bytes.read(piece.data(), kPieceBytes).gcount());
    more = bytes.good();
    if (!more && !bytes.eof()) return absl::DataLossError("cannot read the store's copy");
    DEME_RETURN_IF_ERROR(visit(piece, more));
  }
  return absl::OkStatus();
}

}  // namespace deme
