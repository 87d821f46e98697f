#include "core/experiment/formats/wording.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/base/unicode.h"

namespace deme::input {
namespace {

constexpr size_t kExcerptBytes = 80;

// Insertions, deletions, substitutions and swaps of neighbours.
size_t EditDistance(const std::string& a, const std::string& b) {
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                             cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string PlainName(const std::string& name) {
  std::string plain = absl::AsciiStrToLower(absl::StripAsciiWhitespace(name));
  std::ranges::replace_if(plain, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return plain;
}

bool IsNumeral(const std::string& text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
}

std::string Excerpt(const std::string& text) {
  const std::string start = StartOf(text, kExcerptBytes);
  const bool readable = IsUtf8(start) && std::ranges::none_of(start, absl::ascii_iscntrl);
  // These cannot be seen, and so would hide what is wrong.
  const std::string shown = absl::StrReplaceAll(start, {{"\u00a0", "<no-break space>"},
                                                        {"\u202f", "<no-break space>"},
                                                        {"\ufeff", "<byte-order mark>"}});
  return (readable ? shown : absl::CHexEscape(start)) + (start.size() < text.size() ? "..." : "");
}

std::string Quote(const std::string& text) { return absl::StrCat("`", Excerpt(text), "`"); }

std::string ListOf(const std::vector<std::string>& names, const std::string& last_joint) {
  std::string list;
  for (size_t i = 0; i < names.size(); ++i) {
    if (i > 0) list += i + 1 < names.size() ? ", " : absl::StrCat(" ", last_joint, " ");
    list += Quote(names[i]);
  }
  return list;
}

std::string Nearest(const std::string& typed, const std::vector<std::string>& names) {
  if (typed.size() > kExcerptBytes) return "";
  const std::string lower = absl::AsciiStrToLower(typed);
  std::string nearest;
  // With every letter changed, a short name would be near any other.
  size_t least = std::min(2 + typed.size() / 6, typed.size());
  for (const std::string& name : names) {
    if (const size_t distance = EditDistance(lower, absl::AsciiStrToLower(name));
        distance < least) {
      least = distance;
      nearest = name;
    }
  }
  if (!nearest.empty() || typed.size() < 3) return nearest;
  for (const std::string& name : names) {
    // At either end of a word, so that `tournament` is not taken for `name`.
    const bool is_part =
        absl::StrContains("_" + lower, "_" + name) || absl::StrContains(lower + "_", name + "_");
    if (absl::StartsWithIgnoreCase(name, typed) || (name.size() > 3 && is_part)) return name;
  }
  return "";
}

std::string Unknown(const std::string& noun, const std::string& typed,
                    const std::vector<std::string>& names) {
  const std::string nearest = Nearest(typed, names);
  if (!nearest.empty()) return absl::StrCat("unknown ", noun, "; did you mean `", nearest, "`?");
  return absl::StrCat("unknown ", noun, "; expected ", ListOf(names, "or"));
}

std::string GivenTwice(int first_line) {
  return absl::StrCat("duplicate key", first_line > 0 ? ", also on line " : "",
                      first_line > 0 ? std::to_string(first_line) : "", "; keep one of them");
}

}  // namespace deme::input
