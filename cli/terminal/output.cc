#include "cli/terminal/output.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/base/unicode.h"

namespace deme::cli {
namespace {

bool output_was_lost = false;
bool output_has_ended = false;

bool LooksNumeric(const std::string& cell) {
  return cell.find_first_not_of("0123456789+-.,e%/") == std::string::npos;
}

}  // namespace

bool IsTerminal(Stream stream) {
  const char* kind = std::getenv("TERM");
  if (kind != nullptr && std::string_view(kind) == "dumb") return false;
  return isatty(stream == Stream::kOut ? STDOUT_FILENO : STDERR_FILENO) == 1;
}

std::string Styled(const std::string& text, Style style, Stream stream) {
  static constexpr int kCodes[] = {1, 2, 31, 32, 33};
  const char* no_colour = std::getenv("NO_COLOR");
  if ((no_colour != nullptr && *no_colour != '\0') || !IsTerminal(stream)) return text;
  return absl::StrCat("\033[", kCodes[static_cast<int>(style)], "m", text, "\033[0m");
}

std::string HarmlessLines(const std::string& text) {
  std::vector<std::string> lines = absl::StrSplit(text, '\n');
  for (std::string& line : lines) line = Harmless(line);
  return absl::StrJoin(lines, "\n");
}

std::string TableText(const std::vector<std::string>& header,
                      const std::vector<std::vector<std::string>>& rows, bool styled) {
  std::vector<std::vector<std::string>> lines = {header};
  lines.insert(lines.end(), rows.begin(), rows.end());
  std::vector<size_t> widths(header.size());
  std::vector<bool> numeric(header.size(), true);
  for (size_t row = 0; row < lines.size(); ++row) {
    lines[row].resize(header.size());
    for (size_t column = 0; column < header.size(); ++column) {
      std::string& cell = lines[row][column];
      cell = Harmless(cell);
      widths[column] = std::max(widths[column], DisplayWidth(cell));
      if (row > 0 && !LooksNumeric(cell)) numeric[column] = false;
    }
  }

  std::string table;
  for (const std::vector<std::string>& cells : lines) {
    std::string line;
    for (size_t column = 0; column < cells.size(); ++column) {
      const std::string padding(widths[column] - DisplayWidth(cells[column]), ' ');
      line += (numeric[column] ? padding + cells[column] : cells[column] + padding) + "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    table += (table.empty() && styled ? Styled(line, Style::kBold) : line) + "\n";
  }
  return table;
}

void Print(const std::string& text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  if (!text.ends_with('\n')) std::fputc('\n', stdout);
  std::fflush(stdout);
  if (std::ferror(stdout) != 0) {
    output_has_ended = true;
    if (errno != EPIPE) output_was_lost = true;
  }
  std::clearerr(stdout);
}

bool OutputWasLost() { return output_was_lost; }

bool OutputHasEnded() { return output_has_ended; }

void Note(const std::string& text) { std::fputs((HarmlessLines(text) + "\n").c_str(), stderr); }

}  // namespace deme::cli
