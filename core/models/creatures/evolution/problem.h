#pragma once

#include <memory>

#include "core/models/creatures/trial/setup.h"
#include "core/population/problem.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

// The search for creatures under one condition's settings. A genome's structure is its body.
std::unique_ptr<population::Problem> MakeProblem(const v1::Evolution& settings,
                                                 const TrialSetup& setup);

}  // namespace deme::evolution
