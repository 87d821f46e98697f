#pragma once

// The table of `deme evaluate`, with a row for each creature, condition and terrain.

#include "cli/commands/creature_options.h"
#include "core/results/table.h"

namespace deme::cli {

struct ScoreboardOptions {
  int threads = 1;
  // Whether to add the further trials that show if a score can be trusted.
  bool examine = false;
};

// A task's scores have 64 bits, and those of deme's own physics 32.
double ScoreAsWritten(double score, const evolution::TrialResult& result);

absl::Status WriteScoreboard(const Lineup& lineup, const ScoreboardOptions& options,
                             results::RowSink& sink);

}  // namespace deme::cli
