#include "core/experiment/target_keys.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "core/base/number_text.h"
#include "core/experiment/formats/dates.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/target_cells.h"
#include "core/experiment/target_table.h"
#include "core/model/registry.h"
#include "core/model/target_course.h"
#include "core/stats/estimate.h"

namespace deme::input {
namespace {

using Observed = v1::Target::Series;

constexpr char kTimeEntry[] = "time";

absl::StatusOr<TableHints> HintsOf(const Places& places, const v1::Experiment& experiment) {
  TableHints hints{.has_start = experiment.has_target_start()};
  for (const v1::Experiment::TargetColumn& entry : experiment.target_columns()) {
    if (entry.name() == kTimeEntry) {
      hints.time_column = entry.value();
    } else if (std::ranges::count(hints.columns, entry.value()) == 0) {
      hints.columns.push_back(entry.value());
    }
  }
  hints.missing = absl::StrSplit(experiment.target_missing(), ", ", absl::SkipEmpty());
  for (const std::string& mark : hints.missing) {
    if (!absl::StrContains(mark, ',')) continue;
    return places.Error("target_missing",
                        "expected a list such as [-9999, -99.9, ND], but found " + Quote(mark));
  }
  return hints;
}

std::string TimesName(const std::string& time_heading) {
  v1::Target target;
  ReadTimeHeading(time_heading, target);
  return PlainName(target.time_heading());
}

// Leaves the series that `target_columns` lists, under their names.
absl::Status PickSeries(const Places& places, v1::Experiment& experiment) {
  v1::Target& target = *experiment.mutable_target();
  google::protobuf::RepeatedPtrField<Observed> picked;
  for (const v1::Experiment::TargetColumn& entry : experiment.target_columns()) {
    const std::string column = PlainName(entry.value());
    const auto found = std::ranges::find(target.series(), column, &Observed::name);
    if (entry.name() == kTimeEntry ? TimesName(entry.value()) != TimesName(target.time_heading())
                                   : found == target.series().end()) {
      return places.Error("target_columns." + entry.name(),
                          "the target as it stands here has no such column as " +
                              Quote(entry.value()) + "; set `target` to its file");
    }
    if (entry.name() == kTimeEntry) continue;
    Observed& series = *picked.Add() = *found;
    series.set_name(entry.name());
    series.set_column(column);
  }
  if (!picked.empty()) target.mutable_series()->Swap(&picked);
  std::sort(target.mutable_series()->pointer_begin(), target.mutable_series()->pointer_end(),
            [](const Observed* a, const Observed* b) { return a->name() < b->name(); });
  return absl::OkStatus();
}

absl::Status OpenGaps(const Places& places, const TableHints& hints, v1::Target& target) {
  std::vector<double> marks;
  for (const std::string& mark : hints.missing) {
    const std::optional<Decimal> number = Decimal::Parse(mark);
    if (number && number->ToDouble()) marks.push_back(*number->ToDouble());
  }
  for (Observed& series : *target.mutable_series()) {
    std::ranges::replace_if(
        *series.mutable_values(),
        [&](double value) { return std::ranges::count(marks, value) > 0; }, stats::kMissing);
    if (std::ranges::all_of(series.values(), [](double value) { return std::isnan(value); })) {
      return places.Error("target", absl::StrCat("the column for ", Quote(series.name()),
                                                 " has no values; name those to compare in "
                                                 "`target_columns`"));
    }
  }
  return absl::OkStatus();
}

absl::Status SetStart(const Places& places, v1::Experiment& experiment) {
  v1::Target& target = *experiment.mutable_target();
  if (!experiment.has_target_start()) {
    if (target.has_dates()) target.set_start(target.times(0));
    return absl::OkStatus();
  }
  const std::string typed = experiment.target_start();
  const auto refuse = [&](size_t /*index*/, const std::string& cause) {
    return places.Error("target_start", cause);
  };
  if (!HasTimes(target)) return refuse(0, "needs a target with `times`, not `steps`");
  if (target.has_dates()) {
    DEME_ASSIGN_OR_RETURN(const std::vector<double> dates, ReadDates({&typed, 1}, refuse));
    target.set_start(OnClockOf(ZoneOfTarget(target), dates[0], ZoneOf({&typed, 1})));
  } else if (const auto number = Decimal::Parse(typed); number && number->ToDouble()) {
    target.set_start(*number->ToDouble() + 0.0);
  } else {
    return refuse(0, "expected a number, as the target's times are, but found " + Quote(typed));
  }
  experiment.set_target_start(DataTimeText(target, target.start()));
  return absl::OkStatus();
}

// A search chooses for itself what its candidates record, and a program records all.
absl::Status CheckTargetIsRecorded(const Places& places, const v1::Experiment& experiment) {
  if (experiment.has_optimize() || SubjectOf(experiment).series_names == nullptr)
    return absl::OkStatus();
  if (!experiment.record().series()) {
    return places.Error("record.series", "must be true, for the comparison with `target`");
  }
  for (int row = 0; row < RowsOf(experiment.target()); ++row) {
    const double time = ModelTimeOf(experiment.target(), row);
    for (const double step : {std::floor(time), std::ceil(time)}) {
      if (std::fmod(step, experiment.record().every()) == 0) continue;
      return places.Error("record.every", absl::StrCat("leaves out step ", NumberText(step),
                                                       ", which `target` needs"));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckNoTargetKeys(const Places& places, const v1::Experiment& experiment) {
  // `--set target=none` takes them away with it.
  if (places.Has("target")) return absl::OkStatus();
  const char* key = experiment.has_target_start()          ? "target_start"
                    : !experiment.target_columns().empty() ? "target_columns"
                    : experiment.has_target_missing()      ? "target_missing"
                                                           : nullptr;
  return key == nullptr ? absl::OkStatus() : places.Error(key, "has no effect without `target`");
}

}  // namespace

absl::Status CompleteTarget(const Places& places, v1::Experiment& experiment) {
  if (!experiment.has_target()) {
    DEME_RETURN_IF_ERROR(CheckNoTargetKeys(places, experiment));
    experiment.clear_target_start();
    experiment.clear_target_columns();
    experiment.clear_target_missing();
    return absl::OkStatus();
  }
  v1::Target& target = *experiment.mutable_target();
  DEME_ASSIGN_OR_RETURN(const TableHints hints, HintsOf(places, experiment));
  if (target.has_text()) {
    absl::StatusOr<v1::Target> table =
        ReadTargetTable(target.text().content(), Place::In(target.text().file()), hints);
    if (!table.ok()) return places.Error("target", MessageOf(table.status()));
    target = *std::move(table);
  }
  DEME_RETURN_IF_ERROR(PickSeries(places, experiment));
  DEME_RETURN_IF_ERROR(OpenGaps(places, hints, target));
  SortRows(target);
  DEME_RETURN_IF_ERROR(SetStart(places, experiment));
  return CheckTargetIsRecorded(places, experiment);
}

void RestoreTargetKeys(v1::Experiment& experiment) {
  const v1::Target& target = experiment.target();
  if (target.has_start()) experiment.set_target_start(DataTimeText(target, target.start()));
  for (const Observed& series : target.series()) {
    if (!series.has_column()) continue;
    v1::Experiment::TargetColumn& entry = *experiment.add_target_columns();
    entry.set_name(series.name());
    entry.set_value(series.column());
  }
}

void KeepStoredTarget(const v1::Experiment& stored, v1::Experiment& wanted) {
  const v1::Target& kept = stored.target();
  const auto is_same = [](const Observed& a, const Observed& b) {
    return a.name() == b.name() &&
           std::ranges::equal(a.values(), b.values(), [](double x, double y) {
             return x == y || (std::isnan(x) && std::isnan(y));
           });
  };
  if (!kept.steps().empty() && std::ranges::equal(kept.steps(), wanted.target().times()) &&
      std::ranges::equal(kept.series(), wanted.target().series(), is_same)) {
    *wanted.mutable_target() = kept;
  }
}

}  // namespace deme::input
