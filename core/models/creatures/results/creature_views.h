#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "deme/v1/evolution.pb.h"

namespace deme::views {

// Material codes, top row first.
std::vector<std::vector<int>> BodyRows(const v1::Body& body);

// A run's champions, the best one's lineage, and its archive.
std::string RunView(const v1::EvolutionRecord::Run& run);

// The frames of a fresh trial.
absl::StatusOr<std::string> TrialView(const v1::Evolution& settings, const v1::Creature& creature,
                                      int64_t terrain);

}  // namespace deme::views
