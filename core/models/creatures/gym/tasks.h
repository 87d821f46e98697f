#pragma once

// The 32 tasks of Evolution Gym 2.0 (Bhatia et al., NeurIPS 2021).

#include <span>
#include <string_view>

#include "core/models/creatures/gym/task.h"

namespace deme::gym {

std::span<const Task> Tasks();

// Null for an unknown name.
const Task* FindTask(std::string_view name);

}  // namespace deme::gym
