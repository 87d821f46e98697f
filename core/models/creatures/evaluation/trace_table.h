#pragma once

#include "core/models/creatures/evaluation/plan.h"
#include "core/results/table.h"

namespace deme::evolution {

// A row for the start of the plan's one trial and for each step. Where trials vary, it is the first
// fresh one.
absl::Status WriteTraceTable(const TrialPlan& plan, results::RowSink& sink);

}  // namespace deme::evolution
