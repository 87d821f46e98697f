#include "core/results/csv.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <variant>

namespace deme::results {
namespace {

constexpr size_t kPieceSize = size_t{1} << 18;
// More than any number, or than a text's quotes and apostrophe, with the comma after it.
constexpr size_t kCellRoom = 32;

bool IsNegativeNumber(std::string_view text) {
  if (text.size() < 2 || text[0] != '-' || text[1] < '0' || text[1] > '9') return false;
  double number = 0;
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, number).ptr == end;
}

// Some spreadsheets pass over leading white space.
bool LooksLikeFormula(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return false;
  return std::string_view("=+-@").find(text[first]) != std::string_view::npos &&
         !IsNegativeNumber(text);
}

// Where commas are decimal, a spreadsheet would start a new cell at a bare semicolon or tab.
bool NeedsQuotes(char letter) {
  return letter == ',' || letter == '"' || letter == ';' ||
         static_cast<unsigned char>(letter) < ' ';
}

struct CellPrinter {
  char* out;

  char* operator()(std::monostate /*missing*/) const { return out; }
  char* operator()(int64_t value) const { return std::to_chars(out, out + kCellRoom, value).ptr; }
  char* operator()(double value) const { return std::to_chars(out, out + kCellRoom, value).ptr; }
  char* operator()(std::string_view text) {
    const bool quoted = std::ranges::any_of(text, NeedsQuotes);
    if (quoted) *out++ = '"';
    if (LooksLikeFormula(text)) *out++ = '\'';
    for (const char letter : text) {
      if (letter == '"') *out++ = '"';
      *out++ = letter;
    }
    if (quoted) *out++ = '"';
    return out;
  }
};

}  // namespace

absl::Status CsvSink::Begin(const std::vector<std::string>& columns) {
  return Add(std::vector<Cell>(columns.begin(), columns.end()));
}

absl::Status CsvSink::Add(std::span<const Cell> row) {
  size_t room = row.size() * kCellRoom;
  for (const Cell& cell : row) {
    if (const auto* text = std::get_if<std::string_view>(&cell)) room += 2 * text->size();
  }
  if (buffer_.size() < used_ + room) buffer_.resize(used_ + room);

  char* out = buffer_.data() + used_;
  for (const Cell& cell : row) {
    out = std::visit(CellPrinter{out}, cell);
    *out++ = &cell == &row.back() ? '\n' : ',';
  }
  used_ = out - buffer_.data();
  return used_ < kPieceSize ? absl::OkStatus() : Flush();
}

absl::Status CsvSink::Flush() {
  if (used_ == 0) return absl::OkStatus();
  return output_({buffer_.data(), std::exchange(used_, 0)});
}

}  // namespace deme::results
