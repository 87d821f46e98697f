#pragma once

#include <cstddef>

#include "core/experiment/model_schema.h"

namespace deme {

inline constexpr size_t kMaxSpeciesNameBytes = 32;

const ModelSchema& EcosystemSchema();

}  // namespace deme
