#include "core/experiment/formats/encoding.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <optional>
#include <string_view>
#include <system_error>

#include "absl/strings/str_replace.h"
#include "core/experiment/input_limits.h"

namespace deme::input {
namespace {

constexpr std::u32string_view kWindows1252From128 = U"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž\?\?‘’“”•–—˜™š›œ?žŸ";

std::string TooLarge() {
  return absl::StrCat("larger than the limit of ", kMaxFileBytes >> 20, " MiB");
}

bool IsSurrogate(char32_t point) { return point >= 0xd800 && point < 0xe000; }

void AppendUtf8(char32_t point, std::string& text) {
  const int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
  constexpr std::array<unsigned, 4> kLead = {0, 0xc0, 0xe0, 0xf0};
  text += static_cast<char>(kLead[more] | point >> (6 * more));
  for (int i = more - 1; i >= 0; --i) text += static_cast<char>(0x80 | (point >> (6 * i) & 0x3f));
}

std::optional<std::string> FromUtf16(const std::string& bytes, bool big_endian) {
  if (bytes.size() % 2 != 0) return std::nullopt;
  const auto unit = [&](size_t at) -> char32_t {
    const auto first = static_cast<uint8_t>(bytes[at]);
    const auto second = static_cast<uint8_t>(bytes[at + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 2) {
    char32_t point = unit(at);
    if (IsSurrogate(point)) {
      at += 2;
      if (point >= 0xdc00 || at == bytes.size() || unit(at) >> 10 != 0x37) return std::nullopt;
      point = 0x10000 + ((point & 0x3ff) << 10 | (unit(at) & 0x3ff));
    }
    AppendUtf8(point, text);
  }
  return text;
}

std::string FromWindows1252(const std::string& bytes) {
  std::string text;
  for (const char letter : bytes) {
    const auto byte = static_cast<uint8_t>(letter);
    AppendUtf8(byte >= 128 && byte < 160 ? kWindows1252From128[byte - 128] : byte, text);
  }
  return text;
}

std::optional<std::string> ToUtf8(const std::string& bytes) {
  if (bytes.size() >= 2) {
    if (bytes.starts_with("\xfe\xff") || bytes[0] == 0) return FromUtf16(bytes, true);
    if (bytes.starts_with("\xff\xfe") || bytes[1] == 0) return FromUtf16(bytes, false);
  }
  if (IsUtf8(bytes)) return bytes;
  return FromWindows1252(bytes.starts_with("\xef\xbb\xbf") ? bytes.substr(3) : bytes);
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

}  // namespace

absl::StatusOr<std::string> ReadBytes(const std::string& path) {
  const auto failure = [&] {
    return Place::In(path).Error("", "cannot be read: " + std::generic_category().message(errno));
  };
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) return failure();
  std::string bytes;
  std::array<char, 1 << 14> chunk{};
  while (const size_t size = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    if (bytes.size() + size > kMaxFileBytes) return Place::In(path).Error("", TooLarge());
    bytes.append(chunk.data(), size);
  }
  if (std::ferror(file.get()) != 0) return failure();
  return bytes;
}

bool IsUtf8(const std::string& text) {
  constexpr std::array<char32_t, 4> kLeast = {0, 0x80, 0x800, 0x10000};
  for (size_t at = 0; at < text.size();) {
    const auto lead = static_cast<uint8_t>(text[at++]);
    if (lead < 0x80) continue;
    if (lead < 0xc0 || lead >= 0xf8) return false;
    const int more = 1 + (lead >= 0xe0) + (lead >= 0xf0);
    char32_t point = lead & (0x3f >> more);
    for (int i = 0; i < more; ++i, ++at) {
      if (at == text.size() || (text[at] & 0xc0) != 0x80) return false;
      point = point << 6 | (text[at] & 0x3f);
    }
    if (point < kLeast[more] || point > 0x10ffff || IsSurrogate(point)) return false;
  }
  return true;
}

absl::StatusOr<std::string> DecodeText(const std::string& bytes, const Place& file) {
  if (bytes.size() > kMaxFileBytes) return file.Error("", TooLarge());
  if (bytes.starts_with("PK\x03\x04")) {
    return file.Error("", "this is a workbook or another zip archive; save it as plain text");
  }
  const std::optional<std::string> utf8 = ToUtf8(bytes);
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

}  // namespace deme::input
