#include "core/results/selector.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/base/refusal.h"
#include "core/base/unicode.h"
#include "core/experiment/key_path.h"

namespace deme::results {
namespace {

constexpr char kNameColumn[] = "condition_name";

// From the strictest. Each is tried only if those before it match nothing, so that the name `1.10`
// is not taken for `1.1`.
enum class Likeness { kSameBytes, kSameLetters, kSameButForCase, kSameNumber };

struct Demand {
  size_t column;
  std::string value;
  Likeness likeness;
};

std::optional<size_t> NameColumn(const Design& design) {
  const auto column = std::ranges::find(design.columns(), kNameColumn);
  if (column == design.columns().end()) return std::nullopt;
  return column - design.columns().begin();
}

std::vector<size_t> ColumnsEndingIn(const Design& design, const std::string& key) {
  std::vector<size_t> columns;
  for (size_t column = 0; column < design.columns().size(); ++column) {
    if (absl::EndsWithIgnoreCase("." + design.columns()[column], "." + key)) {
      columns.push_back(column);
    }
  }
  return columns;
}

// A name in a mapping stays, with what is said of it: `seeker.speed`, `population.seeker`.
std::string ShortKey(const Design& design, const std::string& column) {
  if (column == kNameColumn) return column;
  const std::vector<std::string> parts = absl::StrSplit(column, '.');
  const input::KeyPath key = input::KeyPath::Known(column);
  auto first = parts.begin();
  for (const input::Step& step : key.steps()) {
    if (!step.name.empty()) {
      if (first + 2 < parts.end()) ++first;
      break;
    }
    first = std::min(first + (step.index >= 0 ? 2 : 1), parts.end() - 1);
  }
  for (; first != parts.begin(); --first) {
    std::string end = absl::StrJoin(first, parts.end(), ".");
    if (ColumnsEndingIn(design, end).size() == 1) return end;
  }
  return column;
}

bool IsLike(const std::string& cell, const std::string& wanted, Likeness likeness) {
  if (cell == wanted || likeness == Likeness::kSameBytes) return cell == wanted;
  if (likeness == Likeness::kSameLetters) return Composed(cell) == Composed(wanted);
  double a = 0;
  double b = 0;
  if (likeness == Likeness::kSameNumber && absl::SimpleAtod(cell, &a) &&
      absl::SimpleAtod(wanted, &b) && a == b) {
    return true;
  }
  return absl::StripAsciiWhitespace(Folded(cell)) == absl::StripAsciiWhitespace(Folded(wanted));
}

// The strictest way in which a listed condition has this name, if any does.
std::optional<Likeness> LikenessOfName(const Design& design, const std::string& name) {
  for (const Likeness likeness : {Likeness::kSameBytes, Likeness::kSameLetters,
                                  Likeness::kSameButForCase, Likeness::kSameNumber}) {
    for (const v1::NamedCondition& listed : design.experiment().conditions()) {
      if (IsLike(listed.name(), name, likeness)) return likeness;
    }
  }
  return std::nullopt;
}

std::vector<int64_t> Matching(const Design& design, const std::vector<Demand>& demands) {
  std::vector<int64_t> conditions;
  for (int64_t condition = 0; condition < design.conditions(); ++condition) {
    const std::vector<std::string> cells = design.Cells(condition);
    const auto met = [&](const Demand& demand) {
      return IsLike(cells[demand.column], demand.value, demand.likeness);
    };
    if (std::ranges::all_of(demands, met)) conditions.push_back(condition);
  }
  return conditions;
}

// A value such as `{seeker: 5, swift: 5}` has commas of its own.
std::vector<std::string> SplitAtOuterCommas(const std::string& text) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char c : text) {
    if (c == '{' || c == '[') ++depth;
    if (c == '}' || c == ']') --depth;
    if (c == ',' && depth == 0) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

std::optional<int64_t> NumberOf(const Design& design, const std::string& text) {
  int64_t number = 0;
  if (!absl::SimpleAtoi(text, &number) || number < 0 || number >= design.conditions()) return {};
  return number;
}

absl::StatusOr<std::vector<Demand>> DemandsOf(const Design& design, const std::string& selector) {
  std::vector<Demand> demands;
  for (const std::string& part : SplitAtOuterCommas(selector)) {
    std::pair<std::string, std::string> setting = absl::StrSplit(part, absl::MaxSplits('=', 1));
    absl::StripAsciiWhitespace(&setting.first);
    absl::StripAsciiWhitespace(&setting.second);
    const std::vector<size_t> columns = ColumnsEndingIn(design, setting.first);
    if (columns.size() != 1) {
      return Refusal(
          "`", setting.first, "` names ", columns.empty() ? "none" : "more than one",
          " of the keys that vary: ",
          design.columns().empty() ? "there are none" : absl::StrJoin(design.columns(), ", "));
    }
    const std::optional<Likeness> likeness = columns.front() == NameColumn(design)
                                                 ? LikenessOfName(design, setting.second)
                                                 : std::nullopt;
    demands.push_back({columns.front(), setting.second, likeness.value_or(Likeness::kSameNumber)});
  }
  return demands;
}

}  // namespace

absl::StatusOr<std::vector<int64_t>> SelectConditions(const Design& design,
                                                      const std::string& selector) {
  if (const std::string prefix = "condition="; selector.starts_with(prefix)) {
    if (const auto number = NumberOf(design, selector.substr(prefix.size()))) {
      return std::vector<int64_t>{*number};
    }
  }
  std::vector<int64_t> conditions;
  const std::optional<int64_t> number = NumberOf(design, selector);
  const std::optional<Likeness> likeness = LikenessOfName(design, selector);
  if (const std::optional<size_t> names = NameColumn(design);
      names && likeness && !(number && likeness == Likeness::kSameNumber)) {
    conditions = Matching(design, {{*names, selector, *likeness}});
  }
  // Nobody writes the number 7 as `007`, where that is a name.
  if (number && (conditions.empty() || selector == std::to_string(*number))) {
    if (conditions.empty() || conditions == std::vector{*number}) return std::vector{*number};
    return Refusal("`", selector,
                   "` is the number of one condition and the name of another; say `condition=",
                   selector, "` or `", kNameColumn, "=", selector, "`");
  }
  if (conditions.empty() && absl::StrContains(selector, '=')) {
    DEME_ASSIGN_OR_RETURN(const std::vector<Demand> demands, DemandsOf(design, selector));
    conditions = Matching(design, demands);
  }
  if (!conditions.empty()) return conditions;
  const std::string example = ConditionLabel(design, 0);
  return Refusal("no condition matches `", selector, "`; give a number from 0 to ",
                 design.conditions() - 1,
                 example.empty() ? "" : absl::StrCat(", or such as `", example, "`"));
}

absl::StatusOr<int64_t> SelectCondition(const Design& design, const std::string& selector) {
  DEME_ASSIGN_OR_RETURN(const std::vector<int64_t> conditions, SelectConditions(design, selector));
  if (conditions.size() == 1) return conditions.front();
  return Refusal("`", selector, "` matches ", conditions.size(),
                 " conditions; choose one, such as `", ConditionLabel(design, conditions.front()),
                 "`");
}

std::vector<LabelColumn> LabelColumns(const Design& design) {
  const std::optional<size_t> names = NameColumn(design);
  const auto& sweep = design.experiment().sweep();
  std::vector<LabelColumn> columns;
  for (size_t column = 0; column < design.columns().size(); ++column) {
    const std::string& key = design.columns()[column];
    if (!names || column == names || std::ranges::find(sweep, key, &v1::Axis::key) != sweep.end()) {
      columns.push_back({column, ShortKey(design, key)});
    }
  }
  return columns;
}

std::string ConditionLabel(const Design& design, int64_t condition) {
  const std::vector<std::string> cells = design.Cells(condition);
  const std::vector<LabelColumn> columns = LabelColumns(design);
  if (columns.size() == 1 && columns.front().name == kNameColumn)
    return cells[columns.front().index];
  return absl::StrJoin(columns, ",", [&](std::string* out, const LabelColumn& column) {
    absl::StrAppend(out, column.name, "=", cells[column.index]);
  });
}

}  // namespace deme::results
