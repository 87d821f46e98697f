#pragma once

// Finding the creatures of a job.

#include <cstdint>
#include <string>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/model/stretch_source.h"
#include "core/models/creatures/results/creature_files.h"
#include "deme/v1/evolution.pb.h"

namespace deme::views {

// As far as it has got.
absl::StatusOr<v1::EvolutionRecord::Run> FindRun(const Design& design, const StretchSource& source,
                                                 int64_t condition, int64_t replicate);

// `name` is "first", "best", or "elite-X-Y" for a cell of the archive.
absl::StatusOr<v1::Creature> CreatureNamed(const v1::EvolutionRecord::Run& run,
                                           const v1::Evolution& settings, const std::string& name);

}  // namespace deme::views
