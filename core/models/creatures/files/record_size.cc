#include "core/models/creatures/files/record_size.h"

#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/problem.h"
#include "core/population/schedule.h"

namespace deme::evolution {

std::optional<Fault> FaultOfRecordSize(const v1::Evolution& settings, const v1::Record& record) {
  constexpr uint64_t kMegabyte = 1'000'000;
  constexpr uint64_t kMostMegabytes = 64;
  const bool is_listed = record.population() != v1::Record::NONE;
  const bool is_archive = settings.algorithm() == v1::Evolution::MAP_ELITES;
  if (!is_listed && !is_archive) return std::nullopt;

  const population::Schedule schedule(*MakeProblem(settings, *SetupOf(settings)));
  const uint64_t lists = (is_listed ? schedule.islands : 0) + (is_archive ? 1 : 0);
  const uint64_t megabytes = lists * schedule.capacity * schedule.genome_bytes / kMegabyte;
  if (megabytes < kMostMegabytes) return std::nullopt;
  return Fault{.key = is_listed ? "record.population" : "evolution.map_elites.bins",
               .cause = absl::StrCat("a run's results would list about ", megabytes,
                                     " MB of creatures, and the limit is ", kMostMegabytes,
                                     " MB; use fewer creatures or smaller brains")};
}

}  // namespace deme::evolution
