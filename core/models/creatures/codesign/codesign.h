#pragma once

// `algorithm: codesign`, which docs/codesign.md describes. The search hands out turns, and the
// trainer takes them wherever a candidate is evaluated.

#include <memory>
#include <vector>

#include "core/models/creatures/codesign/turn.h"
#include "core/models/creatures/training/trainer.h"
#include "core/search/search.h"

namespace deme::codesign {

// Of one generation.
inline constexpr uint32_t kTurns = 32;

// The physics is that of a task with `policy` brains, and must outlive the search.
std::unique_ptr<search::Search> MakeSearch(const Brief& brief, const evolution::Physics& physics,
                                           std::vector<search::Member> members);

std::unique_ptr<evolution::Trainer> MakeTrainer(const Brief& brief);

}  // namespace deme::codesign
