#include "core/models/creatures/formula/tokens.h"

#include <algorithm>

namespace deme::formula {
namespace {

using Kind = Token::Kind;

bool IsDigit(char c) { return c >= '0' && c <= '9'; }
bool IsCapital(char c) { return c >= 'A' && c <= 'Z'; }
bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || IsCapital(c) || c == '_'; }
bool IsInWord(char c) { return IsLetter(c) || IsDigit(c); }
// Of a character in UTF-8.
bool IsLaterByte(char c) { return (c & 0xc0) == 0x80; }

// The index of the first byte from `start` on that is not `wanted`.
size_t Skip(std::string_view text, size_t start, bool (*wanted)(char)) {
  return std::find_if_not(text.begin() + start, text.end(), wanted) - text.begin();
}

size_t SpaceAtStart(std::string_view text) {
  for (const std::string_view space : {" ", "\t", "\n", "\r", "\u00a0"}) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

// With all that clings to it, so that `2x` and `1.2.3` are refused as a whole.
Token NumberAtStart(std::string_view text) {
  const auto clings = [](char c) { return IsInWord(c) || c == '.'; };
  size_t end = Skip(text, 0, clings);
  const bool has_exponent = text[end - 1] == 'e' || text[end - 1] == 'E';
  if (has_exponent && end < text.size() && (text[end] == '-' || text[end] == '+')) {
    end = Skip(text, end + 1, clings);
  }
  return {Kind::kNumber, text.substr(0, end)};
}

Token NameAtStart(std::string_view text) {
  const bool is_quoted = !IsLetter(text[0]);
  size_t end = is_quoted ? text.find(text[0], 1) + 1 : Skip(text, 0, IsInWord);
  const bool has_object = end + 1 < text.size() && text[end] == '.' && IsLetter(text[end + 1]);
  if (is_quoted && (end <= 2 || !has_object)) return {Kind::kStray, text.substr(0, 1)};
  Token token{Kind::kName};
  size_t word = 0;
  if (has_object) {
    token.object = is_quoted ? text.substr(1, end - 2) : text.substr(0, end);
    word = end + 1;
    end = Skip(text, word, IsInWord);
  }
  token.text = text.substr(0, end);
  for (const char c : token.text.substr(word)) {
    token.word += IsCapital(c) ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return token;
}

Token TokenAtStart(std::string_view text) {
  if (IsDigit(text[0]) || (text[0] == '.' && text.size() > 1 && IsDigit(text[1]))) {
    return NumberAtStart(text);
  }
  if (IsLetter(text[0]) || text[0] == '"' || text[0] == '\'') return NameAtStart(text);
  for (const std::string_view sign :
       {"<=", ">=", "==", "!=", "**", "<", ">", "+", "-", "*", "/", "^", "(", ")", ","}) {
    if (text.starts_with(sign)) return {Kind::kSign, text.substr(0, sign.size())};
  }
  return {Kind::kStray, text.substr(0, Skip(text, 1, IsLaterByte))};
}

}  // namespace

std::vector<Token> Tokens(std::string_view text) {
  std::vector<Token> tokens;
  int column = 1;
  while (!text.empty()) {
    size_t size = SpaceAtStart(text);
    if (size == 0) {
      tokens.emplace_back(TokenAtStart(text)).column = column;
      size = tokens.back().text.size();
    }
    column += static_cast<int>(size - std::ranges::count_if(text.substr(0, size), IsLaterByte));
    text.remove_prefix(size);
  }
  tokens.push_back({.column = column});
  return tokens;
}

bool IsWord(std::string_view text) {
  return !text.empty() && IsLetter(text[0]) && std::ranges::all_of(text, IsInWord) &&
         std::ranges::none_of(text, IsCapital);
}

std::string Quoted(std::string_view text) {
  constexpr size_t kMostBytes = 40;
  const size_t end = Skip(text, std::min(text.size(), kMostBytes), IsLaterByte);
  std::string shown(text.substr(0, end));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return "`" + shown + (end < text.size() ? "...`" : "`");
}

}  // namespace deme::formula
