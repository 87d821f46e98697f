#pragma once

// The table of `deme evaluate`, with a row for each creature, condition and terrain.

#include <functional>

#include "core/models/creatures/evaluation/plan.h"
#include "core/results/table.h"

namespace deme::evolution {

struct ScoreTableOptions {
  int threads = 1;
  // Whether to add the further trials that show if a score can be trusted.
  bool examine = false;
  // Called by one thread at a time.
  std::function<void(int64_t done, int64_t total)> on_progress;
};

absl::Status WriteScoreTable(const TrialPlan& plan, const ScoreTableOptions& options,
                             results::RowSink& sink);

}  // namespace deme::evolution
