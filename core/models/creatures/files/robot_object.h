#pragma once

#include <string>

#include "core/base/status.h"
#include "core/experiment/formats/node.h"
#include "core/experiment/formats/numpy.h"

namespace deme::input {

// The robot in a file of Evolution Gym's design tool: its only object, or the one named `robot`.
// Gives the material codes within its bounding box, top row first.
absl::StatusOr<Matrix> ReadRobotObject(const Node& file, const std::string& key);

}  // namespace deme::input
