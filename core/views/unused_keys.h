#pragma once

#include <string>
#include <vector>

#include "core/experiment/design.h"

namespace deme::views {

// The model's dotted keys that no condition uses, without the indices of lists. It is empty for a
// search, and for a design with more than `kMaxConditionsForKeys`.
std::vector<std::string> KeysWithoutUse(const Design& design);

}  // namespace deme::views
