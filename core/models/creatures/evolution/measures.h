#pragma once

#include <cstdint>
#include <vector>

#include "core/model/measure.h"
#include "core/models/creatures/trial/checks.h"
#include "deme/v1/evolution.pb.h"

namespace deme {

// Its score, as tables write it, so that statistics can be worked out again from them. That is the
// checked one, or else that of fresh trials, or else the search's. NaN for one that is absent.
double FitnessOf(const v1::EvolutionRecord::Champion& champion);

// About a finished run's champion.
evolution::Doubts DoubtsAbout(const v1::EvolutionRecord::Champion& champion);
// Leaves what a champion has before its run ends, as one of a run that is being extended must.
void ForgetEnd(v1::EvolutionRecord::Champion& champion);

inline uint64_t InvalidTrials(const v1::EvolutionRecord::Trials& trials) {
  return trials.inverted() + trials.penetrated() + trials.diverged();
}

// Those of `rules.measures`, in the order in which episodes and records have their values.
std::vector<std::string> MeasureNames(const v1::Evolution& settings);
// Refuses one that is taken. The message starts with the dotted key at fault.
absl::Status CheckMeasureNames(const v1::Evolution& settings);

std::vector<Measure> EvolutionMeasures(const v1::Evolution& settings);

}  // namespace deme
