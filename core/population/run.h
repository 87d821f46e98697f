#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "core/population/island.h"
#include "core/population/schedule.h"

namespace deme::population {

// One replicate: its islands, and what joins them. Whoever holds it breeds the islands, here or
// elsewhere, and then closes the generation.
class Run {
 public:
  // Before generation 0. Problem and schedule must outlive it.
  Run(const Problem& problem, const Schedule& schedule, RunSeed seed);

  // Carries on from what `Save` gave before `next_generation`.
  absl::Status Load(std::string_view state, int64_t next_generation);
  std::string Save() const;

  // Takes each island's summary for `next_generation()`, lets members migrate if it is time, and
  // gives the summary of the whole run.
  GenerationSummary CloseGeneration(std::span<const GenerationSummary> summaries);

  RunSeed seed() const { return seed_; }
  std::vector<Island>& islands() { return islands_; }
  const std::vector<Island>& islands() const { return islands_; }
  int64_t next_generation() const { return next_generation_; }
  const CourseHash& hash() const { return hash_; }
  const TrialCounts& counts() const { return counts_; }

  // Under a budget, its steps; otherwise 0.
  int64_t spent() const;
  // Whether it has had its last generation.
  bool ended() const { return schedule_->length().IsReached(next_generation_, spent()); }
  // Its finals so far, round by round. Whoever holds the run adds them, with their verdicts.
  std::vector<Exam>& exams() { return exams_; }
  const std::vector<Exam>& exams() const { return exams_; }

  // Among equals the earlier generation wins, and then the lower island.
  struct Titles {
    Champion first;
    Champion best;
  };
  Titles champions() const { return {BestOf(&Champions::first), BestOf(&Champions::best)}; }
  Champion peak() const { return BestOf(&Champions::peak); }
  // The islands' leaders and ladders in that order, the fittest first, and nobody twice. The
  // ladders are there to fall back on, where the leaders share a flaw.
  std::vector<Champion> Shortlist() const;
  // Those of the census of the generation that this object last closed, so before any migration.
  std::vector<search::Member> Members() const;
  // Under MAP-Elites, each niche's best on any island, in order of niche.
  std::vector<search::Member> Archive() const;

 private:
  void Migrate();
  Champion BestOf(Champion Champions::* title) const;

  const Problem* problem_;
  const Schedule* schedule_;
  RunSeed seed_;
  std::vector<Island> islands_;
  int64_t next_generation_ = 0;
  CourseHash hash_;
  TrialCounts counts_;
  std::vector<Exam> exams_;
  // Empty unless the last generation ended in a migration.
  std::vector<search::Member> before_migration_;
};

}  // namespace deme::population
