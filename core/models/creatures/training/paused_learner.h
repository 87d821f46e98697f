#pragma once

// What every trainer keeps of a learner across a pause.

#include <optional>

#include "core/models/creatures/training/trainer.h"
#include "learner.pb.h"

namespace deme::evolution {

// Nothing unless the learner has a headway that suits its brain.
std::optional<v1::PausedLearner> EarlierPause(const Learner& learner);
// Gives the learner its counts, its figures and its best brain.
void RestoreLearner(const v1::PausedLearner& paused, Learner& learner);
// The reverse, into its headway if it has one. `paused` has the rest, and `share` is as there.
void PauseLearner(const Learner& learner, v1::PausedLearner paused, double share);

}  // namespace deme::evolution
