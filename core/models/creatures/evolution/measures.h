#pragma once

#include <cstdint>
#include <vector>

#include "core/model/measure.h"
#include "deme/v1/evolution.pb.h"

namespace deme {

// As tables write it, so that statistics can be worked out again from them. NaN for a champion that
// is absent.
double FitnessOf(const v1::EvolutionRecord::Champion& champion);

// For a finished run's champion: the same at a quarter of the time step, and `IsStepSensitive` as 1
// or 0.
double FineFitnessOf(const v1::EvolutionRecord::Champion& champion);
double StepSensitivityOf(const v1::EvolutionRecord::Champion& champion);

// Whether, at a quarter of the time step, a finished run's champion is invalid or loses more than a
// fifth of its score.
bool IsStepSensitive(const v1::EvolutionRecord::Champion& champion);

inline uint64_t InvalidTrials(const v1::EvolutionRecord::Trials& trials) {
  return trials.inverted() + trials.penetrated() + trials.diverged();
}

std::vector<Measure> EvolutionMeasures();

}  // namespace deme
