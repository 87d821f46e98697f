#include <algorithm>
#include <array>
#include <set>
#include <string_view>

#include "core/experiment/design_parts.h"
#include "core/experiment/formats/wording.h"

namespace deme {
namespace {

// What pandas' `read_csv` takes for a missing value by default, quoted or not. R's takes "NA".
constexpr std::array<std::string_view, 19> kReadAsMissing = {
    "",     "#N/A", "#N/A N/A", "#NA",  "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN",
    "<NA>", "N/A",  "NA",       "NULL", "NaN",     "None",     "n/a",  "nan",  "null"};

}  // namespace

std::vector<std::string> Design::Warnings() const {
  std::vector<std::string> warnings = parts_->warnings;
  std::set<std::pair<std::string, std::string>> seen;
  const auto check = [&](const std::string& column, const std::string& cell,
                         const input::Place& place) {
    if (std::ranges::count(kReadAsMissing, cell) == 0 || !seen.emplace(column, cell).second) return;
    warnings.push_back(MessageOf(place.Error(
        column, absl::StrCat(cell == "NA" ? "pandas and R read " : "pandas reads ",
                             cell.empty() ? "an empty cell" : input::Quote(cell),
                             " in the tables as a missing value, and grouping drops those rows; ",
                             cell.empty() ? "give this one a name" : "choose another name"))));
  };
  const bool has_names = columns().size() > parts_->column_keys.size();
  for (size_t i = 0; i < parts_->listed.size(); ++i) {
    if (has_names) {
      check(columns()[0], experiment().conditions(static_cast<int>(i)).name(),
            parts_->listed_places[i]);
    }
    for (const input::Setting& setting : parts_->listed[i]) {
      check(setting.key.text(), setting.label, setting.place);
    }
  }
  for (const input::Axis& axis : parts_->axes) {
    for (const input::Setting& value : axis.values)
      check(axis.key.text(), value.label, value.place);
  }
  // A listed condition that leaves a key alone has the experiment's value in its cell.
  for (const input::KeyPath& key : parts_->column_keys) {
    const std::optional<input::Value> value = input::ValueAt(key, experiment());
    const auto leaves_alone = [&](const std::vector<input::Setting>& settings) {
      return std::ranges::count(settings, key, &input::Setting::key) == 0;
    };
    const auto inheritors = std::ranges::count_if(parts_->listed, leaves_alone);
    if (!value || inheritors == 0 || inheritors == std::ssize(parts_->listed)) continue;
    check(key.text(), input::ValueNode(*value, key.field()).text,
          parts_->places.Nearest(key.text()));
  }
  return warnings;
}

}  // namespace deme
