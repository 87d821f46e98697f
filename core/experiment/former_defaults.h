#pragma once

// The keys whose default has changed: see `formerly` in schema.proto.

#include <vector>

#include "core/experiment/change.h"

namespace deme::input {

struct FormerDefault {
  KeyPath key;
  Value value;
};

const std::vector<FormerDefault>& FormerDefaults();

}  // namespace deme::input
