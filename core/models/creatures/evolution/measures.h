#pragma once

#include <cstdint>
#include <vector>

#include "core/model/measure.h"
#include "core/models/creatures/trial/checks.h"
#include "deme/v1/evolution.pb.h"

namespace deme {

// As tables write it, so that statistics can be worked out again from them. It is that of fresh
// trials if the champion has had them, and NaN for a champion that is absent.
double FitnessOf(const v1::EvolutionRecord::Champion& champion);

// Its creature with that fitness or, while it still awaits fresh trials, with none.
v1::Creature ReportedCreature(const v1::EvolutionRecord::Champion& champion,
                              const v1::Evolution& settings);

// About a finished run's champion.
evolution::Doubts DoubtsAbout(const v1::EvolutionRecord::Champion& champion);
// Leaves what a champion has before its run ends, as one of a run that is being extended must.
void ForgetEnd(v1::EvolutionRecord::Champion& champion);

inline uint64_t InvalidTrials(const v1::EvolutionRecord::Trials& trials) {
  return trials.inverted() + trials.penetrated() + trials.diverged();
}

std::vector<Measure> EvolutionMeasures(const v1::Evolution& settings);

}  // namespace deme
