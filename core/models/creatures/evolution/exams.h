#pragma once

// The trials that end a run, as a worker holds them.

#include <cstdint>
#include <vector>

#include "core/models/creatures/trial/physics.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

enum class ExamKind : uint8_t {
  // See `Checks`.
  kChecks,
  // Trials that the search has not met, in which finalists compete.
  kFinal,
  // Others again, which give a champion its score; and the same from nudged starts.
  kFresh,
  kFreshNudged,
  // Its trials in the search once more, to learn why they were invalid.
  kFault,
};

// Whether each trial of a search has noise or draws of its own.
inline bool DrawsLots(const v1::Evolution& settings, const TrialSetup& setup) {
  return setup.has_noise() || (settings.checks() && setup.has_draws());
}

// A verdict for each trial's creature, which depends on no other.
absl::StatusOr<std::vector<v1::ExamVerdict>> HoldExam(ExamKind kind, const v1::Evolution& settings,
                                                      Physics& physics, std::vector<Trial> trials,
                                                      Watch& watch);

}  // namespace deme::evolution
