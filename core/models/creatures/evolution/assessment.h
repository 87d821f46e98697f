#pragma once

#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/models/creatures/evolution/trial.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

// All that a run would find out about a creature that became its champion.
struct Assessment {
  TrialResult result;
  // What `Physics::Examine` gave.
  TrialResult second;
  v1::EvolutionRecord::Champion champion;
  // Why its score should not be trusted, in sentences.
  std::vector<std::string> flags;
  // On each terrain alone, if there are several.
  std::vector<TrialResult> terrains;
};

// Requires checked settings, and a creature that fits them.
absl::StatusOr<Assessment> Assess(const v1::Evolution& settings, const Trial& trial);

}  // namespace deme::evolution
