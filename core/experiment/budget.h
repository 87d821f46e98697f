#pragma once

// A model whose settings have `max_steps` can end its runs by their cost: see `RunShape::budget`.
// Under a budget its length key has no limit unless it is given, and is absent from the experiment.

#include <cstdint>
#include <string>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/experiment/formats/node.h"
#include "core/model/steps.h"

namespace deme {

// Such as "evolution.max_steps". Empty if the model has none.
std::string BudgetKey(const Model& model);
// 0 stands for none. Setting one does nothing without a budget key.
int64_t BudgetOf(const v1::Model& settings);
void SetBudget(int64_t budget, v1::Experiment& experiment);

// Whether a budget has left the length key out.
bool IsLengthOpen(const v1::Experiment& experiment);

namespace input {

// Takes the length key's default away again if some condition may have a budget.
void OpenLength(Design::Parts& parts);
// Gives a condition that has a budget, and no length, the greatest that there is.
void FillOpenLength(v1::Model& settings);

// `written` leaves out defaults, but beside a budget the length key's default says something.
void KeepGivenLength(const v1::Experiment& experiment, Node& written);

// Works out `total_progress` and its unit where `RunShape::counts_steps`.
absl::Status CountProgress(Design::Parts& parts);

}  // namespace input
}  // namespace deme
