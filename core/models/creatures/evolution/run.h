#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "core/models/creatures/evolution/island.h"

namespace deme::evolution {

// One replicate: its islands, and what joins them. Whoever holds it breeds the islands, here or
// elsewhere, and then closes the generation.
class Run {
 public:
  // Before generation 0. The rules must outlive it.
  Run(const Rules& rules, RunSeed seed);

  // Carries on from what `Save` gave before `next_generation`.
  absl::Status Load(std::string_view state, int64_t next_generation);
  std::string Save() const;

  // Takes each island's tally for `next_generation()`, lets creatures migrate if it is time, and
  // gives the tally of the whole run.
  Tally CloseGeneration(std::span<const Tally> tallies);

  const Breeder& breeder() const { return *breeder_; }
  std::vector<Island>& islands() { return islands_; }
  int64_t next_generation() const { return next_generation_; }
  const CourseHash& hash() const { return hash_; }
  const TrialCounts& trials() const { return trials_; }

  // Among equals the earlier generation wins, and then the lower island.
  Champions champions() const;
  // Under MAP-Elites, each niche's best on any island, in order of niche.
  std::vector<search::Member> Archive() const;

 private:
  void Migrate();

  // Islands and creatures point to it, so it stays in place when the run moves.
  std::unique_ptr<const Breeder> breeder_;
  std::vector<Island> islands_;
  int64_t next_generation_ = 0;
  CourseHash hash_;
  TrialCounts trials_;
};

}  // namespace deme::evolution
