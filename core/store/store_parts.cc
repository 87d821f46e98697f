// The store's large records. Each is written, read and dropped in parts, so that the store's lock
// is never held for long. The row that owns one holds its id in place of a body.

#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <algorithm>
#include <limits>
#include <string_view>
#include <utility>

#include "core/math/checksum.h"
#include "core/store/format.h"
#include "core/store/store.h"

namespace deme {
namespace {

constexpr size_t kPartBytes = size_t{4} << 20;
// Above what a block of ordinary runs comes to, so that most stores never need parts.
constexpr size_t kLargestWholeRecord = size_t{16} << 20;

// Cuts what `Seal` would give into parts. The first comes last, since it begins with the checksum.
class PartCutter final : public google::protobuf::io::CopyingOutputStream {
 public:
  using Output = std::function<absl::Status(size_t first_byte, std::string_view part)>;

  explicit PartCutter(Output output) : output_(std::move(output)) {}

  absl::Status Cut(const google::protobuf::MessageLite& message) {
    google::protobuf::io::CopyingOutputStreamAdaptor stream(this, kPartBytes);
    const bool whole = message.SerializeToZeroCopyStream(&stream) && stream.Flush();
    DEME_RETURN_IF_ERROR(status_);
    if (!whole) return absl::ResourceExhaustedError("a record is too large to store");
    checksum_.Finish().bytes().copy(first_.data(), CourseHash::kSize);
    return output_(0, first_);
  }

 private:
  bool Write(const void* data, int size) override {
    const std::string_view bytes(static_cast<const char*>(data), size);
    checksum_.Add(bytes);
    if (next_byte_ == CourseHash::kSize) {
      first_.append(bytes);
    } else {
      status_.Update(output_(next_byte_, bytes));
    }
    next_byte_ += bytes.size();
    return status_.ok();
  }

  Output output_;
  RunningChecksum checksum_;
  std::string first_ = std::string(CourseHash::kSize, '\0');
  size_t next_byte_ = CourseHash::kSize;
  absl::Status status_;
};

}  // namespace

std::shared_ptr<const int64_t> Store::HoldParts(int64_t record) {
  std::erase_if(held_parts_, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<const int64_t> hold = held_parts_[record].lock();
  if (!hold) held_parts_[record] = hold = std::make_shared<const int64_t>(record);
  return hold;
}

Sealed Store::SealedIn(const Row& row, int column) {
  if (!row.IsInteger(column)) {
    const std::string_view bytes = row.Bytes(column);
    return {.bytes = std::string(bytes), .size = bytes.size()};
  }
  const int64_t record = row.Integer(column);
  // Without its size, the record reads as cut short.
  const int64_t size =
      database_.Integer("SELECT size FROM large_records WHERE id = ?", {record}).value_or(0);
  return {.parts = HoldParts(record), .size = static_cast<size_t>(size)};
}

absl::StatusOr<Sealed> Store::SealInParts(JobId job, const SealedStretch& owner,
                                          const google::protobuf::MessageLite& message,
                                          const std::function<void()>& between_parts) {
  const size_t size = CourseHash::kSize + message.ByteSizeLong();
  if (size <= kLargestWholeRecord) return Sealed{.bytes = Seal(message), .size = size};

  std::unique_lock lock(mutex_);
  DEME_RETURN_IF_ERROR(Write("INSERT INTO large_records VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                             {static_cast<int64_t>(size), job, owner.block.condition(),
                              owner.block.first_replicate(), owner.first_step, owner.end_step}));
  DEME_ASSIGN_OR_RETURN(const int64_t record, database_.Integer("SELECT last_insert_rowid()"));
  const Sealed sealed{.parts = HoldParts(record), .size = size};
  lock.unlock();
  PartCutter cutter([&](size_t first_byte, std::string_view part) -> absl::Status {
    {
      const std::lock_guard part_lock(mutex_);
      // So the file does not grow, however fast states replace each other.
      DEME_RETURN_IF_ERROR(DropLoosePart().status());
      DEME_RETURN_IF_ERROR(Write("INSERT INTO parts VALUES (?, ?, ?)",
                                 {record, static_cast<int64_t>(first_byte), Blob{part}}));
    }
    between_parts();
    return absl::OkStatus();
  });
  DEME_RETURN_IF_ERROR(cutter.Cut(message));
  return sealed;
}

absl::Status Store::Read(const Sealed& sealed, google::protobuf::MessageLite& message) {
  if (!sealed.parts) return Unseal(database_, sealed.bytes, message);
  std::string bytes;
  // The size has no checksum, so it is believed only as far as a message can go.
  bytes.reserve(std::min<size_t>(sealed.size, std::numeric_limits<int>::max()));
  DEME_RETURN_IF_ERROR(ReadParts(sealed, [&](std::string_view part) {
    bytes += part;
    return absl::OkStatus();
  }));
  return Unseal(database_, bytes, message);
}

absl::Status Store::ReadParts(const Sealed& sealed, const PartVisitor& visit) {
  std::string part;
  for (size_t first_byte = 0; first_byte < sealed.size; first_byte += part.size()) {
    part.clear();
    {
      const std::lock_guard lock(mutex_);
      DEME_RETURN_IF_ERROR(
          database_.Run("SELECT body FROM parts WHERE record = ? AND first_byte = ?",
                        {*sealed.parts, static_cast<int64_t>(first_byte)}, [&](const Row& row) {
                          part = row.Bytes(0);
                          return false;
                        }));
    }
    if (part.empty()) return database_.Damaged("a record is cut short");
    DEME_RETURN_IF_ERROR(visit(part));
  }
  return absl::OkStatus();
}

absl::Status Store::ReadMessageBytes(const Sealed& sealed, const PartVisitor& visit) {
  if (sealed.size < CourseHash::kSize) return database_.Damaged("a record is cut short");
  CourseHash stored;
  RunningChecksum checksum;
  size_t read = 0;
  const auto take = [&](std::string_view part) {
    const size_t skipped = read == 0 ? std::min(CourseHash::kSize, part.size()) : 0;
    if (read == 0) stored = CourseHash(part);
    read += part.size();
    checksum.Add(part.substr(skipped));
    if (read >= sealed.size && checksum.Finish() != stored)
      return database_.Damaged("a checksum does not match");
    return visit(part.substr(skipped));
  };
  return sealed.parts ? ReadParts(sealed, take) : take(sealed.bytes);
}

absl::StatusOr<bool> Store::DropLoosePart() {
  int64_t loose = 0;
  DEME_RETURN_IF_ERROR(database_.Run(
      R"sql(
        SELECT id FROM large_records AS r
        WHERE NOT EXISTS (
            SELECT 1 FROM states WHERE (job, condition, first_replicate, end_step, body) =
              (r.job, r.condition, r.first_replicate, r.end_step, r.id))
          AND NOT EXISTS (
            SELECT 1 FROM stretches WHERE (job, condition, first_replicate, first_step, body) =
              (r.job, r.condition, r.first_replicate, r.first_step, r.id)))sql",
      {}, [&](const Row& row) {
        const auto held = held_parts_.find(row.Integer(0));
        if (held == held_parts_.end() || held->second.expired()) loose = row.Integer(0);
        return loose == 0;
      }));
  if (loose == 0) return false;
  DEME_RETURN_IF_ERROR(
      Write("DELETE FROM parts WHERE rowid = (SELECT rowid FROM parts WHERE record = ?)", {loose}));
  if (database_.Changes() == 0) {
    DEME_RETURN_IF_ERROR(Write("DELETE FROM large_records WHERE id = ?", {loose}));
  }
  return true;
}

absl::Status Store::Shrink() {
  std::unique_lock lock(mutex_);
  for (bool more = true; more;) {
    DEME_ASSIGN_OR_RETURN(more, DropLoosePart());
  }
  DEME_RETURN_IF_ERROR(Write("PRAGMA incremental_vacuum", {}));
  lock.unlock();
  return Commit();
}

}  // namespace deme
