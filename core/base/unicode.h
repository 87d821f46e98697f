#pragma once

// Text and its encodings, by way of ICU. Texts are shorter than 2 GiB.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace deme {

// Removes the first character of `text`, which must not be empty. If that is not valid UTF-8,
// removes the bad bytes and gives nothing.
std::optional<char32_t> TakeCodePoint(std::string_view& text);

bool IsUtf8(std::string_view text);

struct Decoded {
  // In UTF-8, without the byte-order mark.
  std::string text;
  // As the mark names it, or else "UTF-8".
  std::string encoding;
  // If not, `text` ends before the first bytes that are not valid in that encoding.
  bool is_whole = true;
};
Decoded ToUtf8(std::string_view bytes);

// Without spaces of any kind at its ends.
std::string Trimmed(std::string_view text);

// The longest start of `text` that has at most `bytes`, and does not end within a character.
std::string StartOf(std::string_view text, size_t bytes);

// The same for all ways of typing the same accented letters (NFC).
std::string Composed(std::string_view text);
// The same whatever the case, too, and for variants such as ligatures (NFKC_Casefold).
std::string Folded(std::string_view text);

// The columns that `text` takes in a terminal.
size_t DisplayWidth(std::string_view text);

}  // namespace deme
