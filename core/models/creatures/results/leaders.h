#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/model/stretch_source.h"
#include "core/models/creatures/results/creature_files.h"
#include "core/views/json.h"

namespace deme::views {

// The run of one condition that has the best champion; of equals, the first.
struct Leader {
  int64_t condition = 0;
  int64_t replicate = 0;
  // Empty in deme's own physics.
  std::string task;
  // How many of the condition's runs have a champion.
  int64_t runs = 0;
  bool is_done = false;
  double fitness = 0;
  // Whether no other condition has a better one in its task.
  bool leads_task = false;
  Json champion;
};

// A reader of one condition, which leaves its leader's replicate in `replicate`.
results::RunVisitor LeaderReader(std::optional<int64_t>& replicate);

// Of each condition that has one, in order. Beyond the first few hundred, only those that lead a
// task.
absl::StatusOr<std::vector<Leader>> LeadersOf(const Design& design, const StretchSource& source);

std::string LeadersView(const std::vector<Leader>& leaders);

}  // namespace deme::views
