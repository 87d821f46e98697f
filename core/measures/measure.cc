#include "core/measures/measure.h"

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "core/measures/ecosystem_measures.h"
#include "core/measures/evolution_measures.h"

namespace deme {

std::vector<Measure> MeasuresOf(const v1::Model& settings) {
  return settings.has_ecosystem() ? EcosystemMeasures(settings.ecosystem()) : EvolutionMeasures();
}

absl::StatusOr<Measure> FindMeasure(const v1::Model& settings, const std::string& name) {
  std::vector<std::string> names;
  for (Measure& measure : MeasuresOf(settings)) {
    if (absl::EqualsIgnoreCase(measure.name, name)) return std::move(measure);
    names.push_back(std::move(measure.name));
  }
  return absl::InvalidArgumentError(
      absl::StrCat("there is no measure `", name, "`; choose one of ", absl::StrJoin(names, ", ")));
}

}  // namespace deme
