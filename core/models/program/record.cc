#include "core/models/program/record.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <string>

#include "core/models/program/program_limits.h"
#include "core/stats/estimate.h"

namespace deme::program {
namespace {

bool AreValidAndOrdered(const google::protobuf::RepeatedPtrField<std::string>& names) {
  return std::ranges::all_of(names, IsValidName) &&
         std::ranges::adjacent_find(names, std::greater_equal()) == names.end();
}

bool AreFinite(const google::protobuf::RepeatedField<double>& values) {
  return std::ranges::none_of(values, [](double value) { return std::isinf(value); });
}

bool Fits(const v1::PlainRecord::Run& run, const v1::PlainRecord& record) {
  size_t values = 0;
  for (const v1::PlainRecord::Series& series : run.series()) {
    if (!AreFinite(series.values())) return false;
    values += series.values().size();
  }
  return run.measures_size() == record.measure_names_size() && AreFinite(run.measures()) &&
         run.series_size() == record.series_names_size() && values <= kMaxSeriesValues;
}

}  // namespace

void RecordAnswers(std::span<const Answer> answers, v1::Stretch& stretch) {
  std::set<std::string> measure_names;
  std::set<std::string> series_names;
  for (const Answer& answer : answers) {
    for (const auto& [name, value] : answer.measures) measure_names.insert(name);
    for (const auto& [name, values] : answer.series) series_names.insert(name);
  }
  v1::PlainRecord& record = *stretch.mutable_plain();
  record.mutable_measure_names()->Add(measure_names.begin(), measure_names.end());
  record.mutable_series_names()->Add(series_names.begin(), series_names.end());
  for (const Answer& answer : answers) {
    v1::PlainRecord::Run& run = *record.add_runs();
    for (const std::string& name : measure_names) {
      const auto found = answer.measures.find(name);
      run.add_measures(found == answer.measures.end() ? stats::kMissing : found->second);
    }
    for (const std::string& name : series_names) {
      auto& values = *run.add_series()->mutable_values();
      const auto found = answer.series.find(name);
      if (found != answer.series.end()) values.Add(found->second.begin(), found->second.end());
    }
    stretch.mutable_hashes()->append(answer.Hash().bytes());
  }
}

Measure AnswerMeasure(const std::string& name) {
  return {name, Measure::Kind::kFinalValue, [name](const v1::Stretch& stretch, int64_t run) {
            const auto& names = stretch.plain().measure_names();
            const auto found = std::ranges::lower_bound(names, name);
            if (found == names.end() || *found != name) return stats::kMissing;
            const auto index = static_cast<int>(found - names.begin());
            return stretch.plain().runs(static_cast<int>(run)).measures(index);
          }};
}

absl::Status CheckRecord(const v1::Stretch& stretch) {
  const v1::PlainRecord& record = stretch.plain();
  if (record.runs().empty() || record.runs_size() != stretch.block().runs()) {
    return absl::InvalidArgumentError("the record has the wrong number of runs");
  }
  if (!AreValidAndOrdered(record.measure_names()) || !AreValidAndOrdered(record.series_names())) {
    return absl::InvalidArgumentError("the record's names are invalid or out of order");
  }
  if (!std::ranges::all_of(record.runs(), [&](const auto& run) { return Fits(run, record); })) {
    return absl::InvalidArgumentError("the record's values are infinite or do not fit its names");
  }
  return absl::OkStatus();
}

}  // namespace deme::program
