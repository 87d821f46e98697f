#pragma once

#include <cstdint>

#include "core/models/creatures/trial/trial.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

// A valid creature's cell in a MAP-Elites archive: y * bins + x.
uint32_t NicheOf(const v1::Evolution::MapElites& map, const voxel::Body& body,
                 const TrialResult& outcome);

}  // namespace deme::evolution
