#pragma once

// PPO behind the `Trainer` seam. A genome's weights are its policy, and its memory is the rest of
// what its training knows. A learner with no memory starts from its policy, unless that is blank.

#include <cstdint>
#include <memory>

#include "core/models/creatures/ppo/settings.h"
#include "core/models/creatures/training/trainer.h"

namespace deme::evolution {

// Trains a new body for `steps`, tries its policy after each `eval_steps` and at the end, and
// leaves it the best. With `bequeaths`, its memory is then what its children start from.
std::unique_ptr<Trainer> MakePpoTrainer(const ppo::Settings& settings, int64_t eval_steps,
                                        int64_t steps, bool bequeaths);

// Takes the one training of a run on to the next multiple of `eval_steps`, exactly as if it had
// never stopped.
std::unique_ptr<Trainer> MakeContinuingPpoTrainer(const ppo::Settings& settings,
                                                  int64_t eval_steps);

}  // namespace deme::evolution
