#include "core/plain/record.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/refusal.h"
#include "core/model/steps.h"
#include "core/stats/estimate.h"

namespace deme {
namespace {

bool AreDistinct(const google::protobuf::RepeatedPtrField<std::string>& names) {
  return std::ssize(std::set<std::string>(names.begin(), names.end())) == names.size();
}

absl::Status CheckValues(const google::protobuf::RepeatedField<double>& values, int64_t count) {
  if (values.size() != count) return Refusal("the record has a column of the wrong length");
  const bool infinite = std::ranges::any_of(values, [](double value) { return std::isinf(value); });
  return infinite ? Refusal("the record has an infinite value") : absl::OkStatus();
}

}  // namespace

Measure PlainMeasure(const std::string& name, Measure::Kind kind) {
  return {name, kind, [name](const v1::Stretch& stretch, int64_t run) {
            const auto& names = stretch.plain().measure_names();
            const auto index = static_cast<int>(std::ranges::find(names, name) - names.begin());
            if (index == names.size()) return stats::kMissing;
            return stretch.plain().runs(static_cast<int>(run)).measures(index);
          }};
}

absl::Status CheckPlainRecord(const std::vector<Measure>& measures, const v1::Record& record,
                              const v1::Stretch& stretch) {
  const v1::PlainRecord& plain = stretch.plain();
  if (plain.runs().empty() || plain.runs_size() != stretch.block().runs()) {
    return Refusal("the record has the wrong number of runs");
  }
  if (!AreDistinct(plain.measure_names()) || !AreDistinct(plain.series_names())) {
    return Refusal("the record has a name twice");
  }
  const int64_t rows = CountRecordedSteps(stretch.first_step(), stretch.end_step(), record.every());
  for (const v1::PlainRecord::Run& run : plain.runs()) {
    DEME_RETURN_IF_ERROR(CheckValues(run.measures(), plain.measure_names_size()));
    if (run.series_size() != plain.series_names_size()) return Refusal("the record lacks a series");
    for (const auto& series : run.series())
      DEME_RETURN_IF_ERROR(CheckValues(series.values(), rows));
  }
  for (const Measure& measure : measures) {
    for (int run = 0; measure.kind == Measure::Kind::kChance && run < plain.runs_size(); ++run) {
      const double value = measure.value(stretch, run);
      if (value != 0 && value != 1 && !std::isnan(value)) {
        return Refusal("the record has a value of ", measure.name, " that is neither 0 nor 1");
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace deme
