#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace deme::formula {

struct Token {
  // A stray one is a character that formulas do not have, or a quote that is not closed.
  enum class Kind { kNumber, kName, kSign, kStray, kEnd };

  Kind kind = Kind::kEnd;
  // As it is written.
  std::string_view text;
  // In characters, from 1.
  int column = 0;
  // A name is `word` or `object.word`. The word is in lower case, and the object has no quotes.
  std::string_view object;
  std::string word;

  bool Is(std::string_view sign_or_word) const {
    return kind == Kind::kSign ? text == sign_or_word : object.empty() && word == sign_or_word;
  }
};

// Takes any bytes, which must outlive the tokens. The last token is the end.
std::vector<Token> Tokens(std::string_view text);

// Whether it is lower-case letters, digits and `_`, and does not start with a digit.
bool IsWord(std::string_view text);

// In backticks, as one short line of UTF-8.
std::string Quoted(std::string_view text);

}  // namespace deme::formula
