#pragma once

#include <bit>
#include <optional>
#include <string_view>

namespace deme::cli {

// Removes the first character of `text`, which must not be empty. If that is not valid UTF-8,
// removes one byte and gives nothing.
inline std::optional<char32_t> TakeCodePoint(std::string_view& text) {
  static constexpr char32_t kLeast[] = {0, 0, 0x80, 0x800, 0x10000};
  const auto first = static_cast<unsigned char>(text[0]);
  const auto length = static_cast<size_t>(std::countl_one(first));
  text.remove_prefix(1);
  if (length == 0) return first;
  if (length == 1 || length > 4 || text.size() < length - 1) return std::nullopt;

  char32_t code = first & (0x7f >> length);
  for (const unsigned char byte : text.substr(0, length - 1)) {
    if ((byte & 0xc0) != 0x80) return std::nullopt;
    code = code << 6 | (byte & 0x3f);
  }
  const bool surrogate = code >= 0xd800 && code < 0xe000;
  if (code < kLeast[length] || code > 0x10ffff || surrogate) return std::nullopt;
  text.remove_prefix(length - 1);
  return code;
}

}  // namespace deme::cli
