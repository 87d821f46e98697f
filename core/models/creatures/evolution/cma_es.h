#pragma once

#include "core/models/creatures/training/strategy.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

// The algorithm `cma_es`. Its first generation are founders, and it goes on from the best of them.
// Settings and physics must outlive it.
std::unique_ptr<search::Search> MakeCreatureCmaEs(const v1::Evolution& settings,
                                                  const Physics& physics,
                                                  std::vector<search::Member> members);

}  // namespace deme::evolution
