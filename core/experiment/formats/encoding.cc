#include "core/experiment/formats/encoding.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <optional>
#include <string_view>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "core/base/unicode.h"
#include "core/experiment/input_limits.h"

namespace deme::input {
namespace {

constexpr std::string_view kUtf8 = "UTF-8";
constexpr std::string_view kWindows1252 = "windows-1252";

std::string TooLarge() {
  return absl::StrCat("larger than the limit of ", kMaxFileBytes >> 20, " MiB");
}

std::string_view EncodingOf(const std::string& bytes) {
  if (bytes.size() >= 2) {
    if (bytes.starts_with("\xfe\xff") || bytes[0] == 0) return "UTF-16BE";
    if (bytes.starts_with("\xff\xfe") || bytes[1] == 0) return "UTF-16LE";
  }
  return IsUtf8(bytes) ? kUtf8 : kWindows1252;
}

// Windows-1252 gives every byte a meaning, so it would garble all the accents of such a file.
absl::Status CheckNotDamaged(const std::string& bytes, const Place& file) {
  if (EncodingOf(bytes) != kWindows1252) return absl::OkStatus();
  bool has_utf8 = false;
  size_t bad = std::string::npos;
  for (std::string_view rest = bytes; !rest.empty();) {
    const size_t at = bytes.size() - rest.size();
    const std::optional<char32_t> code = TakeCodePoint(rest);
    if (!code) bad = std::min(bad, at);
    has_utf8 |= code.value_or(0) > 0x7f;
  }
  if (!has_utf8) return absl::OkStatus();
  const std::string before =
      absl::StrReplaceAll(bytes.substr(0, bad), {{"\r\n", "\n"}, {"\r", "\n"}});
  return file.AtLine(1 + static_cast<int>(std::ranges::count(before, '\n')))
      .Error("", absl::StrCat("the byte 0x", absl::Hex(bytes[bad]),
                              " is not UTF-8, as other characters in this file are; type that "
                              "character again, and save the file as UTF-8"));
}

bool IsAscii(const Node& node) {
  return std::ranges::all_of(node.key + node.text, absl::ascii_isascii) &&
         std::ranges::all_of(node.items, IsAscii);
}

void BlankFence(std::string& text) {
  const size_t first = text.find_first_not_of(" \n");
  if (first == std::string::npos || text.compare(first, 3, "```") != 0) return;
  text.erase(first, text.find('\n', first) - first);
  const size_t last = text.rfind("\n```");
  if (last != std::string::npos && text.find_first_not_of("` \n", last) == std::string::npos) {
    text.erase(last);
  }
}

absl::StatusOr<std::string> Decode(const std::string& bytes, const Place& file) {
  if (bytes.size() > kMaxFileBytes) return file.Error("", TooLarge());
  if (bytes.starts_with("PK\x03\x04")) {
    return file.Error("", "this is a workbook or another zip archive; save it as plain text");
  }
  const std::string encoding(EncodingOf(bytes));
  const std::string_view rest =
      std::string_view(bytes).substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);
  const std::optional<std::string> utf8 =
      encoding == kUtf8 ? std::string(rest) : ToUtf8(rest, encoding.c_str());
  if (!utf8) return file.Error("", "this is not text, or is damaged UTF-16; save it as UTF-8");
  std::string text = absl::StrReplaceAll(
      *utf8, {{"\r\n", "\n"}, {"\r", "\n"}, {"\ufeff", ""}, {"\u00a0", " "}, {"\u202f", " "}});
  const auto control = std::ranges::find_if(text, [](char letter) {
    return static_cast<uint8_t>(letter) < ' ' && letter != '\n' && letter != '\t';
  });
  if (control != text.end()) {
    return file.AtLine(1 + static_cast<int>(std::count(text.begin(), control, '\n')))
        .Error("",
               absl::StrCat("found the control character 0x", absl::Hex(*control, absl::kZeroPad2),
                            "; remove it, or save the file as plain UTF-8 text"));
  }
  BlankFence(text);
  return text;
}

absl::Status Unreadable(const std::string& name) {
  return Place::In(name).Error("", "cannot be read: " + std::generic_category().message(errno));
}

}  // namespace

absl::StatusOr<std::string> ReadStream(FILE* stream, const std::string& name) {
  std::string bytes;
  std::array<char, 1 << 14> chunk{};
  while (const size_t size = std::fread(chunk.data(), 1, chunk.size(), stream)) {
    if (bytes.size() + size > kMaxFileBytes) return Place::In(name).Error("", TooLarge());
    bytes.append(chunk.data(), size);
  }
  if (std::ferror(stream) != 0) return Unreadable(name);
  return bytes;
}

absl::StatusOr<std::string> ReadBytes(const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  return file ? ReadStream(file.get(), path) : Unreadable(path);
}

absl::StatusOr<std::string> DecodeText(const std::string& bytes, const Place& file) {
  DEME_RETURN_IF_ERROR(CheckNotDamaged(bytes, file));
  return Decode(bytes, file);
}

absl::StatusOr<Node> ParseText(const std::string& bytes, const Place& file,
                               const TextParser& parse) {
  DEME_ASSIGN_OR_RETURN(const std::string text, Decode(bytes, file));
  absl::StatusOr<Node> node = parse(text);
  if (!node.ok() || !IsAscii(*node)) DEME_RETURN_IF_ERROR(CheckNotDamaged(bytes, file));
  return node;
}

}  // namespace deme::input
