#include "core/models/creatures/files/robot_object.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "core/experiment/formats/decimal.h"
#include "core/experiment/formats/wording.h"
#include "core/models/creatures/voxel/body.h"
#include "core/models/creatures/voxel/terrain.h"

namespace deme::input {
namespace {

// Materials by index, which counts along the rows from the bottom.
using Cells = std::map<uint64_t, uint64_t>;

absl::StatusOr<uint64_t> ReadIndex(const Node& node, const std::string& key) {
  return ReadWhole(node, key, 0, voxel::kMaxWorldCells - 1);
}

absl::StatusOr<const Node*> FindRobot(const Node& objects, const std::string& key) {
  if (const Node* robot = objects.Find("robot")) return robot;
  if (objects.is_mapping() && objects.items.size() == 1) return objects.items.data();
  return objects.place.Error(key, "expected just one object, or one that is named `robot`");
}

absl::StatusOr<Cells> ReadCells(const Node& object, const std::string& key) {
  DEME_ASSIGN_OR_RETURN(const CellLists lists, CellListsOf(object, key));
  Cells cells;
  for (size_t i = 0; i < lists.indices.size(); ++i) {
    DEME_ASSIGN_OR_RETURN(const uint64_t index, ReadIndex(lists.indices[i], key + ".indices"));
    DEME_ASSIGN_OR_RETURN(const uint64_t type,
                          ReadWhole(lists.types[i], key + ".types", 0, voxel::kMaterials - 1));
    if (type != 0 && !cells.emplace(index, type).second) {
      return lists.indices[i].place.Error(key + ".indices",
                                          absl::StrCat("lists ", index, " twice"));
    }
  }
  if (cells.empty()) return object.place.Error(key, "has no cells");
  return cells;
}

// Here neighbours are always joined, so a robot with a cut would not be the same body.
absl::Status CheckJoined(const Cells& cells, uint64_t width, const Node& neighbors,
                         const std::string& key) {
  std::set<std::pair<uint64_t, uint64_t>> joints;
  for (const Node& cell : neighbors.items) {
    DEME_ASSIGN_OR_RETURN(
        const uint64_t from,
        ReadIndex({.kind = Node::Kind::kScalar, .place = cell.place, .text = cell.key}, key));
    for (const Node& other : cell.items) {
      DEME_ASSIGN_OR_RETURN(const uint64_t to, ReadIndex(other, key));
      joints.emplace(std::minmax(from, to));
    }
  }
  for (const auto& [index, type] : cells) {
    for (const uint64_t next : {index + 1, index + width}) {
      const bool wraps = next != index + width && next % width == 0;
      if (wraps || !cells.contains(next) || joints.contains({index, next})) continue;
      return neighbors.place.Error(
          key,
          absl::StrCat("cells ", index, " and ", next,
                       " are neighbours but not joined; in deme, neighbours are always joined"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<CellLists> CellListsOf(const Node& object, const std::string& key) {
  const Node* indices = object.Find("indices");
  const Node* types = object.Find("types");
  if (indices == nullptr || types == nullptr || !indices->is_list() || !types->is_list() ||
      indices->items.size() != types->items.size()) {
    return object.place.Error(key, "expected `indices` and `types`, two lists of the same length");
  }
  return CellLists{indices->items, types->items};
}

absl::StatusOr<Matrix> ReadRobotObject(const Node& file, const std::string& key) {
  const Node* width_node = file.Find("grid_width");
  if (width_node == nullptr) return file.place.Error(JoinKey(key, "grid_width"), "missing");
  DEME_ASSIGN_OR_RETURN(const uint64_t width, ReadWhole(*width_node, JoinKey(key, "grid_width"), 1,
                                                        voxel::kMaxWorldSide));
  DEME_ASSIGN_OR_RETURN(const Node* robot,
                        FindRobot(*file.Find("objects"), JoinKey(key, "objects")));
  const std::string robot_key = JoinKey(key, "objects." + Excerpt(robot->key));
  DEME_ASSIGN_OR_RETURN(const Cells cells, ReadCells(*robot, robot_key));
  if (const Node* neighbors = robot->Find("neighbors"); neighbors && !neighbors->items.empty()) {
    DEME_RETURN_IF_ERROR(CheckJoined(cells, width, *neighbors, robot_key + ".neighbors"));
  }

  uint64_t left = width;
  uint64_t right = 0;
  for (const auto& [index, type] : cells) {
    left = std::min(left, index % width);
    right = std::max(right, index % width);
  }
  const uint64_t top = cells.rbegin()->first / width;
  Matrix grid = {.rows = top - cells.begin()->first / width + 1, .columns = right - left + 1};
  grid.values.resize(grid.rows * grid.columns);
  for (const auto& [index, type] : cells) {
    grid.values[(top - index / width) * grid.columns + index % width - left] =
        static_cast<double>(type);
  }
  return grid;
}

}  // namespace deme::input
