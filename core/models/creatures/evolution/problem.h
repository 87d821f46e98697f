#pragma once

#include <memory>

#include "core/models/creatures/evolution/physics.h"
#include "core/population/problem.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

// The search for creatures under one condition's settings. A genome's structure is its body.
std::unique_ptr<population::Problem> MakeProblem(const v1::Evolution& settings,
                                                 std::unique_ptr<Physics> physics);

}  // namespace deme::evolution
