#pragma once

// All that `deme evaluate` finds out about creatures in one condition.

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "core/models/creatures/trial/checks.h"
#include "core/models/creatures/trial/scoring.h"

namespace deme::evolution {

struct Examination {
  Score score;
  Checks checks;

  // An invalid creature has no score to doubt.
  Doubts doubts() const { return score.result.valid() ? checks.doubts() : Doubts(); }
};

// Gives each the setup's number of fresh trials and, if asked to, its checks.
absl::StatusOr<std::vector<Examination>> Examine(const std::vector<Trial>& trials,
                                                 const TrialSetup& setup, bool with_checks);

// A task's scores have 64 bits, and those of deme's own physics 32.
double ScoreAsWritten(double score, const TrialResult& result);

// With its score on each terrain alone, if there are several.
absl::StatusOr<nlohmann::ordered_json> ExaminationJson(const Trial& trial, const TrialSetup& setup);

}  // namespace deme::evolution
