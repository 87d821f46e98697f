#include "core/models/creatures/files/record_size.h"

#include <algorithm>

#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/problem.h"
#include "core/population/schedule.h"

namespace deme::evolution {

std::optional<Fault> FaultOfRecordSize(const v1::Evolution& settings, const v1::Record& record) {
  constexpr int64_t kMegabyte = 1'000'000;
  constexpr int64_t kMostHeld = 256;
  constexpr int64_t kMostListed = 32;
  // What a creature takes in memory beyond its share of a saved state.
  constexpr int64_t kUpkeepBytes = 500;
  const auto too_large = [](const char* key, const char* what, int64_t megabytes, int64_t most) {
    return Fault{
        .key = key,
        .cause = absl::StrCat(what, " about ", megabytes, " MB of creatures, and the limit is ",
                              most, " MB; use fewer creatures or smaller brains")};
  };

  const population::Schedule schedule(*MakeProblem(settings, *SetupOf(settings)));
  const int64_t creatures =
      int64_t{schedule.islands} * std::max(schedule.capacity, schedule.first_candidates);
  const int64_t held = (schedule.StateBytes() + creatures * kUpkeepBytes) / kMegabyte;
  if (held > kMostHeld) {
    return too_large(schedule.islands > 1 ? "evolution.islands" : "evolution.population",
                     "a run would hold", held, kMostHeld);
  }

  const bool is_listed = record.population() != v1::Record::NONE;
  const bool is_archive = settings.algorithm() == v1::Evolution::MAP_ELITES;
  const int64_t lists = (is_listed ? schedule.islands : 0) + (is_archive ? 1 : 0);
  const int64_t listed =
      lists * schedule.capacity * static_cast<int64_t>(schedule.genome_bytes) / kMegabyte;
  if (listed <= kMostListed) return std::nullopt;
  return too_large(is_listed ? "record.population" : "evolution.map_elites.bins",
                   "a run's results would list", listed, kMostListed);
}

}  // namespace deme::evolution
