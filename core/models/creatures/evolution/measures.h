#pragma once

#include <cstdint>
#include <vector>

#include "core/model/measure.h"
#include "deme/v1/evolution.pb.h"

namespace deme {

// As tables write it, so that statistics can be worked out again from them. It is that of fresh
// trials if the champion has had them, and NaN for a champion that is absent.
double FitnessOf(const v1::EvolutionRecord::Champion& champion);

// Its creature with that fitness or, while it still awaits fresh trials, with none.
v1::Creature ReportedCreature(const v1::EvolutionRecord::Champion& champion,
                              const v1::Evolution& settings);

// For a finished run's champion: the same at a quarter of the time step, and `IsStepSensitive` as 1
// or 0.
double FineFitnessOf(const v1::EvolutionRecord::Champion& champion);
double StepSensitivityOf(const v1::EvolutionRecord::Champion& champion);

// Whether, at a quarter of the time step, a finished run's champion is invalid or loses more than a
// fifth of its score.
bool IsStepSensitive(const v1::EvolutionRecord::Champion& champion);

// Whether a task's champion loses more than a fifth of its score from slightly different starts.
bool IsStartSensitive(const v1::EvolutionRecord::Champion& champion);
// Leaves what a champion has before its run ends, as one of a run that is being extended must.
void ForgetEnd(v1::EvolutionRecord::Champion& champion);
// Why a finished run's champion should not be trusted, in sentences. Empty for a sound one.
std::vector<std::string> FlagsOf(const v1::EvolutionRecord::Champion& champion);

inline uint64_t InvalidTrials(const v1::EvolutionRecord::Trials& trials) {
  return trials.inverted() + trials.penetrated() + trials.diverged();
}

// What only a finished task's champion has, as in runs.csv.
std::vector<Measure> TaskMeasures();
// The same, where champions get fresh trials.
std::vector<Measure> FreshMeasures();
// What runs of the first release lack: steps, and the last generation's diversity.
std::vector<Measure> CourseMeasures();
std::vector<Measure> EvolutionMeasures(const v1::Evolution& settings);

}  // namespace deme
