#pragma once

#include <string>
#include <vector>

// Names as people type them, and the parts of messages about them.
namespace deme::input {

// Trimmed and in lower case, with underscores for spaces and hyphens.
std::string PlainName(const std::string& name);

// Whether it is one or more digits, and nothing else.
bool IsNumeral(const std::string& text);

// The start of `text`, as one line of valid UTF-8 without control characters.
std::string Excerpt(const std::string& text);
// That in backticks.
std::string Quote(const std::string& text);
// "`a`, `b` and `c`".
std::string ListOf(const std::vector<std::string>& names, const std::string& last_joint = "and");

// The name that `typed` is probably a slip for, or an empty text.
std::string Nearest(const std::string& typed, const std::vector<std::string>& names);

// "unknown key; did you mean `food`?", or all the names if none is near.
std::string Unknown(const std::string& noun, const std::string& typed,
                    const std::vector<std::string>& names);

std::string GivenTwice(int first_line);

}  // namespace deme::input
