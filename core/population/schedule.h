#pragma once

#include <cstdint>

#include "core/model/steps.h"
#include "core/population/problem.h"

namespace deme::population {

// A problem's plan, with what follows from its algorithm.
struct Schedule : Plan {
  explicit Schedule(const Problem& problem);

  RunLength length() const { return {last_generation, static_cast<int64_t>(max_steps)}; }
  bool IsEndedBy(const v1::Stretch& stretch) const {
    return length().IsReached(stretch.end_step(), stretch.spent());
  }

  // Whether islands exchange members once `generation` has been tried.
  bool MigratesAfter(int64_t generation) const;
  // The candidates on one island in one generation.
  uint32_t Candidates(int64_t generation) const {
    return generation == 0 ? first_candidates : later_candidates;
  }
  // The same over generations [0, end_generation), on all islands.
  uint64_t TotalCandidates(int64_t end_generation) const;
  // An estimate of the most that one run's state takes, with a round's work in progress.
  int64_t StateBytes() const;
  // Whether a spread run hands out whole islands, and not trials.
  bool SpreadsIslands() const;

  uint32_t first_candidates;
  uint32_t later_candidates;
  // The most members that an island holds.
  uint32_t capacity;
};

}  // namespace deme::population
