#pragma once

#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/formats/node.h"
#include "core/experiment/formats/numpy.h"

namespace deme::input {

// The two lists, of equal length, that give an object's cells in Evolution Gym's files.
struct CellLists {
  const std::vector<Node>& indices;
  const std::vector<Node>& types;
};
absl::StatusOr<CellLists> CellListsOf(const Node& object, const std::string& key);

// The robot in a file of Evolution Gym's design tool: its only object, or the one named `robot`.
// Gives the material codes within its bounding box, top row first.
absl::StatusOr<Matrix> ReadRobotObject(const Node& file, const std::string& key);

}  // namespace deme::input
