#pragma once

#include "core/base/status.h"
#include "core/models/creatures/evolution/trial.h"
#include "core/results/table.h"
#include "deme/v1/evolution.pb.h"

namespace deme::results {

// A row for the start of a trial and for each step. It is on the settings' first terrain and, where
// trials vary, it is the first fresh one. Requires checked settings, and a creature that fits them.
absl::Status WriteTrialTrace(const v1::Evolution& settings, evolution::Trial trial, RowSink& sink);

}  // namespace deme::results
