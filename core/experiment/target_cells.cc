#include "core/experiment/target_cells.h"

#include <algorithm>
#include <cmath>
#include <compare>
#include <numeric>
#include <set>

#include "core/experiment/formats/dates.h"
#include "core/experiment/formats/decimal.h"
#include "core/experiment/formats/wording.h"
#include "core/model/target_course.h"
#include "core/stats/estimate.h"

namespace deme::input {
namespace {

absl::StatusOr<double> NumberIn(const Node& cell, const std::string& key,
                                const std::string& remedy) {
  const std::optional<Decimal> decimal = Decimal::Parse(cell.text);
  if (!decimal) {
    return cell.place.Error(key, "expected a number, but found " + cell.Describe() + remedy);
  }
  const std::optional<double> number = decimal->ToDouble();
  if (!number) return cell.place.Error(key, cell.Describe() + " is too large");
  return *number + 0.0;
}

// Eight digits are a date only under such a heading.
bool HasDates(const Node& column) {
  const std::string& first = column.items[0].text;
  return Decimal::Parse(first) ? BareName(column.key).ends_with("date") && IsDate(first)
                               : std::ranges::any_of(first, absl::ascii_isdigit);
}

template <typename Number>
void Reorder(const std::vector<int>& order, google::protobuf::RepeatedField<Number>& numbers) {
  const std::vector<Number> before(numbers.begin(), numbers.end());
  for (int row = 0; row < numbers.size(); ++row) numbers[row] = before[order[row]];
}

}  // namespace

bool IsGap(const Node& cell) {
  static const std::set<std::string> gaps = {"",     "na",   "nan",  "nat",  "n/a", "#n/a",
                                             "n.a.", "<na>", "null", "none", "?",   ".",
                                             "..",   "_",    "__",   "___",  "–",   "—"};
  return cell.is_null() || (cell.is_scalar() && gaps.contains(PlainName(cell.text)));
}

void ReadTimeHeading(const std::string& heading, v1::Target& target) {
  const size_t start = heading.rfind(" (UTC");
  const std::optional<double> zone =
      start != heading.npos && heading.ends_with(')')
          ? ParseZone(heading.substr(start + 2, heading.size() - start - 3))
          : std::nullopt;
  target.set_time_heading(Excerpt(zone ? heading.substr(0, start) : heading));
  if (zone) target.set_zone(*zone);
}

absl::Status ReadTargetTimes(const Node& column, v1::Target& target) {
  const std::string key = Excerpt(column.key);
  if (column.items.empty()) return column.place.Error(key, "has no values");
  if (!HasDates(column)) {
    for (const Node& cell : column.items) {
      DEME_ASSIGN_OR_RETURN(const double time,
                            NumberIn(cell, key, "; give the row a time, or start it with #"));
      target.add_times(time);
    }
    return absl::OkStatus();
  }
  std::vector<std::string> texts;
  for (const Node& cell : column.items) texts.push_back(cell.text);
  const auto refuse = [&](size_t row, const std::string& cause) {
    return column.items[row].place.Error(key, cause);
  };
  DEME_ASSIGN_OR_RETURN(const std::vector<double> times, ReadDates(texts, refuse));
  target.mutable_times()->Add(times.begin(), times.end());
  target.set_has_dates(true);
  if (const std::optional<double> zone = ZoneOf(texts)) target.set_zone(*zone);
  return absl::OkStatus();
}

absl::Status ReadTargetSeries(const Node& column, v1::Target& target) {
  const std::string key = Excerpt(column.key);
  if (!column.is_list() || std::ssize(column.items) != RowsOf(target)) {
    return column.place.Error(key, "expected a list with a value for each time");
  }
  const std::string name = PlainName(column.key);
  if (std::ranges::count(target.series(), name, &v1::Target::Series::name) > 0) {
    return column.place.Error(key, "names two series");
  }
  v1::Target::Series& series = *target.add_series();
  series.set_name(name);
  for (const Node& cell : column.items) {
    absl::StatusOr<double> value = stats::kMissing;
    if (!IsGap(cell)) {
      value = NumberIn(cell, key,
                       "; list it in `target_missing` if it stands for a gap, or name the columns "
                       "to compare in `target_columns`");
    }
    DEME_RETURN_IF_ERROR(value.status());
    series.add_values(*value);
  }
  return absl::OkStatus();
}

void SortRows(v1::Target& target) {
  std::vector<int> order(RowsOf(target));
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](int a, int b) {
    std::weak_ordering rank = HasTimes(target) ? std::weak_order(target.times(a), target.times(b))
                                               : target.steps(a) <=> target.steps(b);
    for (const v1::Target::Series& series : target.series()) {
      if (std::is_eq(rank)) rank = std::weak_order(series.values(a), series.values(b));
    }
    return std::is_lt(rank);
  });
  Reorder(order, *target.mutable_steps());
  Reorder(order, *target.mutable_times());
  for (v1::Target::Series& series : *target.mutable_series()) {
    Reorder(order, *series.mutable_values());
  }
}

}  // namespace deme::input
