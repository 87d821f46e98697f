#include "core/models/ecosystem/runs/series.h"

#include "core/model/steps.h"
#include "core/models/ecosystem/runs/record.h"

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

Course PopulationCourse(const v1::BlockTask& task, const v1::Stretch& stretch, int64_t run,
                        const std::string& name) {
  if (!task.record().series()) return {};
  const auto& species = task.model().ecosystem().species();
  const int series = FindSeries(task.model().target(), name, PopulationNames(task.model()));
  const int64_t every = task.record().every();
  const EcosystemLayout layout{CountRecordedSteps(stretch.first_step(), stretch.end_step(), every),
                               species.size()};
  Course course;
  for (const int64_t day : RecordedSteps(stretch.first_step(), stretch.end_step(), every)) {
    double sum = 0;
    for (int i = 0; i < species.size(); ++i) {
      if (series != i && series != species.size()) continue;
      sum += stretch.ecosystem().series().population(
          layout.SeriesIndex(run, std::ssize(course.times), i));
    }
    course.times.push_back(static_cast<double>(day));
    course.values.push_back(sum);
  }
  return course;
}

}  // namespace deme
