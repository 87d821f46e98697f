#include "core/population/schedule.h"

#include <algorithm>

namespace deme::population {

Schedule::Schedule(const Problem& problem) : Plan(problem.plan()) {
  const auto algorithm = problem.MakeSearch({});
  first_candidates = algorithm->Requests(0);
  later_candidates = algorithm->Requests(1);
  capacity = algorithm->Capacity();
}

bool Schedule::MigratesAfter(int64_t generation) const {
  return islands > 1 && generation > 0 && generation % migration_interval == 0;
}

uint64_t Schedule::TotalCandidates(int64_t end_generation) const {
  if (end_generation == 0) return 0;
  return islands *
         (first_candidates + static_cast<uint64_t>(end_generation - 1) * later_candidates);
}

int64_t Schedule::StateBytes() const {
  // Lineages are mostly shared: a member has few ancestors of its own.
  constexpr size_t kOwnAncestors = 4;
  constexpr size_t kFraming = 20;
  constexpr int64_t kChampions = 2;
  constexpr int64_t kUsualRungs = 8;
  constexpr int64_t kSummaryBytes = 64;
  const auto member_bytes =
      static_cast<int64_t>(genome_bytes + measures * sizeof(float) + kFraming +
                           kOwnAncestors * (structure_bytes + kFraming));
  const int64_t members = std::max(capacity, first_candidates) + kChampions +
                          (shortlist > 0 ? leaders() + kUsualRungs : 0);
  return islands * (members * member_bytes + migration_interval * kSummaryBytes);
}

bool Schedule::SpreadsIslands() const {
  constexpr int64_t kLargestIsland = int64_t{8} << 20;
  // No island can tell on its own in which generation the budget runs out.
  // Nor could one be saved between two of its trainings.
  return islands > 1 && max_steps == 0 && !learns && StateBytes() / islands <= kLargestIsland;
}

}  // namespace deme::population
