#pragma once

// Between the key `rules` and a task.

#include "core/base/status.h"
#include "core/models/creatures/gym/task.h"
#include "deme/v1/rules.pb.h"

namespace deme::gym {

// The task with each part that `rules` has in place of its own. An error starts with the key at
// fault, as in "rules.steps: ". Its formulas are for `CheckRules` to judge, in a world.
absl::StatusOr<Task> WithRules(const Task& task, const v1::TaskRules& rules);

// All of a task's rules, which `WithRules` would make the same task of.
v1::TaskRules RulesOf(const Task& task);

}  // namespace deme::gym
