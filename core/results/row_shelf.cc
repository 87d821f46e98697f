#include "core/results/row_shelf.h"

#include <google/protobuf/io/coded_stream.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <variant>

namespace deme::results {
namespace {

using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;

constexpr int64_t kBytesPerWideRow = 128;

// The alternatives of a `Cell`. Each is packed as its kind and one number, and then any text.
enum Kind : uint8_t { kAbsent, kInteger, kReal, kText };

struct Packer {
  std::string& bytes;

  void Put(Kind kind, uint64_t number) const {
    std::array<uint8_t, 11> packed = {kind};
    bytes.append(packed.data(), CodedOutputStream::WriteVarint64ToArray(number, &packed[1]));
  }
  void operator()(std::monostate /*missing*/) const { Put(kAbsent, 0); }
  void operator()(int64_t value) const { Put(kInteger, value); }
  void operator()(double value) const { Put(kReal, std::bit_cast<uint64_t>(value)); }
  void operator()(std::string_view text) const {
    Put(kText, text.size());
    bytes += text;
  }
};

Cell Unpack(CodedInputStream& input, std::string_view bytes) {
  uint32_t kind = 0;
  uint64_t number = 0;
  if (!input.ReadVarint32(&kind) || !input.ReadVarint64(&number) || kind == kAbsent) return {};
  if (kind == kInteger) return static_cast<int64_t>(number);
  if (kind == kReal) return std::bit_cast<double>(number);
  const std::string_view text = bytes.substr(input.CurrentPosition(), number);
  input.Skip(static_cast<int>(number));
  return text;
}

absl::Status NoRoom(std::error_code error = {errno, std::generic_category()}) {
  return absl::ResourceExhaustedError(
      absl::StrCat("cannot use a temporary file for the rows of long runs: ", error.message(),
                   "; set TMPDIR to a folder with room"));
}

}  // namespace

RowShelf::RowShelf(int piles, int64_t held_rows)
    : piles_(piles), held_bytes_(held_rows * kBytesPerWideRow) {}

absl::Status RowShelf::Add(std::span<const Cell> row) {
  columns_ = row.size();
  for (const Cell& cell : row) std::visit(Packer{in_memory_}, cell);
  return absl::OkStatus();
}

absl::Status RowShelf::PutAway(int pile) {
  const int64_t end = in_file_ + std::ssize(in_memory_);
  piles_[pile].push_back({put_away_, end - put_away_});
  put_away_ = end;
  return std::ssize(in_memory_) > held_bytes_ ? MoveToFile() : absl::OkStatus();
}

absl::Status RowShelf::MoveToFile() {
  if (!file_.is_open()) {
    std::error_code error;
    std::string path = std::filesystem::temp_directory_path(error) / "deme-rows-XXXXXX";
    if (error) return NoRoom(error);
    const int made = mkstemp(path.data());
    if (made < 0) return NoRoom();
    file_.open(path, std::ios::in | std::ios::out | std::ios::binary);
    unlink(path.c_str());
    close(made);
  }
  if (!file_.write(in_memory_.data(), std::ssize(in_memory_)).flush()) return NoRoom();
  in_file_ += std::ssize(in_memory_);
  in_memory_.clear();
  return absl::OkStatus();
}

absl::Status RowShelf::TakeOut(int pile, RowSink& sink) {
  std::string bytes;
  std::vector<Cell> row(columns_);
  for (const auto& [offset, size] : piles_[pile]) {
    if (offset >= in_file_) {
      bytes.assign(in_memory_, offset - in_file_, size);
    } else {
      bytes.resize(size);
      if (!file_.seekg(offset).read(bytes.data(), size)) return NoRoom();
    }
    CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()), static_cast<int>(size));
    while (input.CurrentPosition() < size) {
      for (Cell& cell : row) cell = Unpack(input, bytes);
      DEME_RETURN_IF_ERROR(sink.Add(row));
    }
  }
  return absl::OkStatus();
}

}  // namespace deme::results
