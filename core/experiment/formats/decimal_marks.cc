#include "core/experiment/formats/decimal_marks.h"

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/experiment/formats/decimal.h"

namespace deme::input {
namespace {

// As in 1,500 or 12.000.000.
bool MayGroupThousands(const std::string& number, char mark) {
  const std::vector<std::string> groups = absl::StrSplit(number, mark);
  const auto is_group = [&](const std::string& group) {
    return std::ranges::all_of(group, absl::ascii_isdigit) &&
           (&group == &groups[0] ? !group.empty() && group.size() <= 3 && group[0] != '0'
                                 : group.size() == 3);
  };
  return groups.size() > 1 && std::ranges::all_of(groups, is_group);
}

}  // namespace

absl::Status SettleDecimalMarks(const std::vector<NumberCell>& numbers, char separator) {
  std::map<char, bool> is_decimal;
  for (const NumberCell& number : numbers) {
    std::string& text = number.node->text;
    // French spreadsheets, among others, group thousands with no-break spaces.
    const std::string spaced = absl::StrReplaceAll(text, {{"\u00a0", " "}, {"\u202f", " "}});
    if (MayGroupThousands(spaced.substr(0, spaced.find_first_of(".,")), ' '))
      text = absl::StrReplaceAll(spaced, {{" ", ""}});
    for (const char mark : {'.', ','}) {
      is_decimal[mark] |= absl::StrContains(text, mark) && !MayGroupThousands(text, mark);
    }
  }
  if (!is_decimal['.'] && !is_decimal[',']) is_decimal[separator == ';' ? ',' : '.'] = true;
  for (const auto& [cell, is_whole] : numbers) {
    for (const auto& [mark, other] : {std::pair('.', ','), std::pair(',', '.')}) {
      const bool is_clear = is_decimal[mark] && !is_decimal[other] && !is_whole;
      if (is_clear || !MayGroupThousands(cell->text, mark)) continue;
      return cell->place.Error(cell->key,
                               cell->Describe() +
                                   " could have decimals or thousands; write numbers without a "
                                   "thousands separator, and all with the same decimal mark");
    }
    std::string pointed = cell->text;
    std::ranges::replace(pointed, ',', '.');
    if (Decimal::Parse(pointed)) cell->text = pointed;
  }
  return absl::OkStatus();
}

}  // namespace deme::input
