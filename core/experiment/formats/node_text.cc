#include "core/experiment/formats/node_text.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace deme::input {
namespace {

enum class Syntax { kJson, kYaml };

constexpr size_t kLineWidth = 76;

std::string InQuotes(const std::string& text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (absl::ascii_iscntrl(letter)) {
      absl::StrAppend(&quoted, "\\u", absl::Hex(letter, absl::kZeroPad4));
      continue;
    }
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

bool IsPlainWord(const std::string& text) {
  constexpr std::array kSpecial = {"null", "true", "false", "yes", "no", "on", "off"};
  const auto is_plain = [](char letter) {
    return absl::ascii_isalnum(letter) || absl::StrContains("_.- ", letter);
  };
  const auto is_text = [&](const char* word) { return absl::EqualsIgnoreCase(text, word); };
  return !text.empty() && absl::ascii_isalpha(text.front()) && text.back() != ' ' &&
         std::ranges::all_of(text, is_plain) && std::ranges::none_of(kSpecial, is_text);
}

std::string StringText(const std::string& text, Syntax syntax) {
  return syntax == Syntax::kYaml && IsPlainWord(text) ? text : InQuotes(text);
}

std::string KeyText(const Node& parent, const Node& item, Syntax syntax) {
  return parent.is_mapping() ? StringText(item.key, syntax) + ": " : "";
}

std::string OneLine(const Node& node, Syntax syntax) {
  if (node.is_null()) return "null";
  if (node.is_scalar()) return node.is_string ? StringText(node.text, syntax) : node.text;
  std::string text = node.is_list() ? "[" : "{";
  for (const Node& item : node.items) {
    if (text.size() > 1) text += ", ";
    absl::StrAppend(&text, KeyText(node, item, syntax), OneLine(item, syntax));
  }
  return text + (node.is_list() ? "]" : "}");
}

bool IsFlat(const Node& node) {
  return std::ranges::all_of(node.items, [](const Node& item) { return item.items.empty(); });
}

bool FitsOneLine(const Node& node, Syntax syntax) {
  return node.items.empty() || (IsFlat(node) && OneLine(node, syntax).size() <= kLineWidth);
}

bool IsNumbers(const Node& node) {
  return node.is_list() && std::ranges::all_of(node.items, [](const Node& item) {
           return item.is_scalar() && !item.is_string;
         });
}

// In brackets, with an item on each line or, if they are numbers, as many as fit.
void AppendBracketed(const Node& node, size_t indent, Syntax syntax, std::string& text) {
  if (FitsOneLine(node, syntax)) {
    text += OneLine(node, syntax);
    return;
  }
  const bool fill_lines = IsNumbers(node);
  text += node.is_list() ? '[' : '{';
  size_t line_start = 0;
  for (const Node& item : node.items) {
    const bool first = &item == &node.items.front();
    if (!first) text += ',';
    if (first || !fill_lines || text.size() - line_start > kLineWidth) {
      text.append("\n").append(indent + 2, ' ');
      line_start = text.size();
    } else {
      text += ' ';
    }
    text += KeyText(node, item, syntax);
    AppendBracketed(item, indent + 2, syntax, text);
  }
  text.append("\n").append(indent + (syntax == Syntax::kYaml ? 2 : 0), ' ');
  text += node.is_list() ? ']' : '}';
}

// The first item goes where `text` ends.
void AppendBlock(const Node& node, size_t indent, std::string& text) {
  for (const Node& item : node.items) {
    if (&item != &node.items.front()) text.append(indent, ' ');
    text += node.is_list() ? "- " : KeyText(node, item, Syntax::kYaml);
    const bool is_section = indent == 0 && !item.items.empty();
    if (!is_section && (FitsOneLine(item, Syntax::kYaml) || IsNumbers(item))) {
      AppendBracketed(item, indent, Syntax::kYaml, text);
      text += '\n';
      continue;
    }
    if (node.is_mapping()) {
      text.back() = '\n';
      text.append(indent + 2, ' ');
    }
    AppendBlock(item, indent + 2, text);
  }
}

}  // namespace

std::string CompactJson(const Node& node) { return OneLine(node, Syntax::kJson); }

std::string IndentedJson(const Node& node) {
  std::string text;
  AppendBracketed(node, 0, Syntax::kJson, text);
  return text + "\n";
}

std::string IndentedYaml(const Node& mapping) {
  std::string text;
  AppendBlock(mapping, 0, text);
  return text;
}

}  // namespace deme::input
