#pragma once

#include <memory>
#include <vector>

#include "core/models/creatures/trial/physics.h"
#include "core/search/search.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

// The genetic algorithm of Evolution Gym's paper (Bhatia et al., 2021). It proposes the survivors
// as they are, and each new body with a blank policy. The physics must outlive it.
std::unique_ptr<search::Search> MakeEvogymGa(const v1::Evolution& settings, const Physics& physics,
                                             std::vector<search::Member> members);

}  // namespace deme::evolution
