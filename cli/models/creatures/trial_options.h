#pragma once

#include "cli/command.h"
#include "core/models/creatures/evaluation/plan.h"

namespace deme::cli {

// What `evaluate`, `render` and `export` share. Each describes its sources itself.
void AddTrialOptions(evolution::TrialRequest& request, Command& command);

}  // namespace deme::cli
