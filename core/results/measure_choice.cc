#include "core/results/measure_choice.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/model/registry.h"
#include "core/model/target.h"
#include "core/results/reporting.h"

namespace deme::results {

absl::Status MeasureChoice::Add(const Design& design, int64_t condition) {
  DEME_ASSIGN_OR_RETURN(const auto shared, design.SharedSettings(condition));
  const v1::Model& settings = *shared;
  std::vector<Measure> measures = ModelOf(settings).measures(settings);
  for (size_t i = 0; i < measures.size(); ++i) {
    std::string& name = measures[i].name;
    const bool known =
        (i < names.size() && names[i] == name) || std::ranges::count(names, name) > 0;
    if (!known) names.push_back(std::move(name));
  }
  if (settings.has_target() && !settings.has_optimize()) main.insert(kTargetError);
  for (std::string& name : design.model().reporting.MainMeasures(settings))
    main.insert(std::move(name));
  return absl::OkStatus();
}

absl::Status MeasureChoice::AddOpen(const Design& design, const StretchSource& source,
                                    const ScanOptions& range) {
  if (design.model().open_measure == nullptr) return absl::OkStatus();
  std::set<std::string> found;
  DEME_RETURN_IF_ERROR(source.Scan(range, [&](const v1::Stretch& stretch) {
    found.insert(stretch.plain().measure_names().begin(), stretch.plain().measure_names().end());
    while (found.size() > kMostOpenMeasures) found.erase(std::prev(found.end()));
    return absl::OkStatus();
  }));
  for (const std::string& name : found) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  main.merge(found);
  return absl::OkStatus();
}

absl::StatusOr<MeasureChoice> MeasuresOfJob(const Design& design, const StretchSource& source) {
  // Working out a condition takes time in proportion to the size of its settings.
  constexpr int64_t kMostConditions = 4096;
  constexpr int64_t kMostBytes = int64_t{8} << 20;
  DEME_ASSIGN_OR_RETURN(const v1::Model first, design.Settings(0));
  const int64_t affordable = kMostBytes / static_cast<int64_t>(first.ByteSizeLong());
  const int64_t count = std::min({design.conditions(), kMostConditions, affordable + 2});
  MeasureChoice choice;
  for (int64_t i = 0; i < count; ++i) {
    DEME_RETURN_IF_ERROR(
        choice.Add(design, i == 0 ? 0 : i * (design.conditions() - 1) / (count - 1)));
  }
  DEME_RETURN_IF_ERROR(choice.AddOpen(design, source));
  return choice;
}

}  // namespace deme::results
