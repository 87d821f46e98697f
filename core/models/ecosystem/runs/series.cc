#include "core/models/ecosystem/runs/series.h"

#include "core/model/steps.h"
#include "core/models/ecosystem/runs/record.h"
#include "core/stats/estimate.h"

namespace deme {
namespace {

constexpr char kTotal[] = "total_population";

}  // namespace

std::vector<std::string> PopulationNames(const v1::Model& settings) {
  std::vector<std::string> names;
  for (const auto& species : settings.ecosystem().species()) names.push_back(species.name());
  names.emplace_back(kTotal);
  return names;
}

double PopulationOnDay(const v1::BlockTask& task, const v1::Stretch& stretch, int64_t run,
                       const std::string& name, int64_t day) {
  const int64_t every = task.record().every();
  if (!task.record().series() || day < stretch.first_step() || day >= stretch.end_step() ||
      day % every != 0) {
    return stats::kMissing;
  }
  const auto& species = task.model().ecosystem().species();
  const EcosystemLayout layout{CountRecordedSteps(stretch.first_step(), stretch.end_step(), every),
                               species.size()};
  const int64_t row = day / every - MultiplesBelow(stretch.first_step(), every);
  double sum = 0;
  for (int i = 0; i < species.size(); ++i) {
    if (name != kTotal && name != species[i].name()) continue;
    sum += stretch.ecosystem().series().population(layout.SeriesIndex(run, row, i));
  }
  return sum;
}

}  // namespace deme
