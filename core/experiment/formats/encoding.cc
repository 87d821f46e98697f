#include "core/experiment/formats/encoding.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "absl/strings/str_replace.h"
#include "core/base/unicode.h"
#include "core/experiment/input_limits.h"

namespace deme::input {
namespace {

std::string TooLarge() {
  return absl::StrCat("larger than the limit of ", kMaxFileBytes >> 20, " MiB");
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
  if (bytes.size() > kMaxFileBytes) return file.Error("", TooLarge());
  if (bytes.starts_with("PK\x03\x04")) {
    return file.Error("", "this is a workbook or another zip archive; save it as plain text");
  }
  const Decoded decoded = ToUtf8(bytes);
  std::string text = absl::StrReplaceAll(decoded.text, {{"\r\n", "\n"}, {"\r", "\n"}});
  const auto fault = std::ranges::find_if(text, [](char letter) {
    return static_cast<uint8_t>(letter) < ' ' && letter != '\n' && letter != '\t';
  });
  if (fault == text.end() && decoded.is_whole) return text;
  const std::string cause =
      fault == text.end()
          ? absl::StrCat("this line is not valid ", decoded.encoding, "; save")
          : absl::StrCat("found the control character 0x", absl::Hex(*fault, absl::kZeroPad2),
                         "; remove it, or save");
  return file.AtLine(1 + static_cast<int>(std::count(text.begin(), fault, '\n')))
      .Error("", cause + " the file as UTF-8, which a spreadsheet calls `CSV UTF-8`");
}

}  // namespace deme::input
