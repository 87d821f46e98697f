#pragma once

#include <vector>

#include "core/base/status.h"
#include "core/models/creatures/evaluation/sources.h"
#include "core/models/creatures/film/sheet.h"

namespace deme::film {

inline constexpr size_t kMostBodies = 2000;

// Labels each creature with what tells it from the others, and notes what they share. The scores
// are those that they state, so nothing is simulated and no world is needed.
absl::StatusOr<Sheet> SheetOf(const std::vector<evolution::FoundCreature>& creatures);

}  // namespace deme::film
