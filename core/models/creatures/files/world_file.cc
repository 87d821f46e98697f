#include <algorithm>
#include <array>

#include "absl/strings/str_join.h"
#include "core/experiment/formats/decimal.h"
#include "core/experiment/formats/wording.h"
#include "core/models/creatures/files/file_forms.h"
#include "core/models/creatures/files/robot_object.h"
#include "core/models/creatures/voxel/terrain.h"

namespace deme::input {
namespace {

using voxel::kMaxWorldCells;
using voxel::kMaxWorldSide;

// Evolution Gym's materials, by code.
constexpr std::array kMaterials = {"empty", "rigid", "soft", "muscle", "muscle", "fixed"};
constexpr uint64_t kFixed = 5;
constexpr size_t kMostObjectsNamed = 10;

absl::Status SetSize(uint64_t width, uint64_t height, const Node& node, const std::string& key,
                     v1::World& world) {
  if (std::max(width, height) > kMaxWorldSide || width * height > kMaxWorldCells) {
    return node.place.Error(key, absl::StrCat("a world has at most ", kMaxWorldSide,
                                              " cells a side and ", kMaxWorldCells, " in all"));
  }
  world.set_width(width);
  world.set_height(height);
  world.mutable_solid()->resize(width * height);
  return absl::OkStatus();
}

absl::StatusOr<uint64_t> ReadMember(const Node& node, const std::string& key,
                                    const std::string& name, uint64_t min, uint64_t max) {
  const Node* member = node.Find(name);
  if (member == nullptr) return node.place.Error(JoinKey(key, name), "missing");
  return ReadWhole(*member, JoinKey(key, name), min, max);
}

// Adds the object's fixed cells or, for the robot, its place. Gives a material of it that cannot be
// terrain, or nothing.
absl::StatusOr<std::string> ReadObject(const Node& object, const std::string& key,
                                       v1::World& world) {
  DEME_ASSIGN_OR_RETURN(const CellLists lists, CellListsOf(object, key));
  const bool is_robot = PlainName(object.key) == "robot";
  std::string loose;
  for (size_t i = 0; i < lists.indices.size(); ++i) {
    DEME_ASSIGN_OR_RETURN(const uint64_t index,
                          ReadWhole(lists.indices[i], key + ".indices", 0, kMaxWorldCells - 1));
    DEME_ASSIGN_OR_RETURN(const uint64_t type,
                          ReadWhole(lists.types[i], key + ".types", 0, kFixed));
    if (type == 0) continue;
    // As in Evolution Gym, the grid grows to hold what lies above it.
    if (index >= world.solid().size()) {
      DEME_RETURN_IF_ERROR(SetSize(world.width(), index / world.width() + 1, lists.indices[i],
                                   key + ".indices", world));
    }
    if (is_robot) {
      const bool is_first = !world.has_start_x();
      const uint32_t x = index % world.width();
      const uint32_t y = index / world.width();
      world.set_start_x(is_first ? x : std::min(x, world.start_x()));
      world.set_start_y(is_first ? y : std::min(y, world.start_y()));
    } else if (type == kFixed) {
      (*world.mutable_solid())[index] = 1;
    } else {
      loose = kMaterials[type];
    }
  }
  return loose;
}

absl::Status ReadObjects(const Node& node, const std::string& key, v1::World& world) {
  DEME_ASSIGN_OR_RETURN(const uint64_t width,
                        ReadMember(node, key, "grid_width", 1, kMaxWorldSide));
  DEME_ASSIGN_OR_RETURN(const uint64_t height,
                        ReadMember(node, key, "grid_height", 1, kMaxWorldSide));
  DEME_RETURN_IF_ERROR(SetSize(width, height, node, key, world));
  const Node& objects = *node.Find("objects");
  const std::string objects_key = JoinKey(key, "objects");
  if (!objects.is_mapping()) return objects.place.Error(objects_key, "expected objects by name");
  std::vector<std::string> refused;
  Place first_refused;
  for (const Node& object : objects.items) {
    DEME_ASSIGN_OR_RETURN(const std::string loose,
                          ReadObject(object, JoinKey(objects_key, Excerpt(object.key)), world));
    if (loose.empty() || refused.size() > kMostObjectsNamed) continue;
    if (refused.empty()) first_refused = object.place;
    refused.push_back(refused.size() == kMostObjectsNamed
                          ? "and more"
                          : absl::StrCat(Quote(object.key), " (", loose, ")"));
  }
  if (refused.empty()) return absl::OkStatus();
  return first_refused.Error(
      objects_key,
      absl::StrCat("terrain is all fixed (material 5), but these have cells that move: ",
                   absl::StrJoin(refused, ", ")));
}

absl::Status ReadRows(const Node& node, const std::string& key, v1::World& world) {
  DEME_RETURN_IF_ERROR(CheckKeys(node, key, {"rows", "start", "source"}));
  const Node& rows = *node.Find("rows");
  const size_t width = rows.is_list() && !rows.items.empty() ? rows.items[0].text.size() : 0;
  if (width == 0)
    return rows.place.Error(JoinKey(key, "rows"),
                            "expected a list of texts such as \"..##\", top row first");
  DEME_RETURN_IF_ERROR(SetSize(width, rows.items.size(), rows, key, world));
  size_t at = world.solid().size();
  for (const Node& row : rows.items) {
    if (row.text.size() != width || row.text.find_first_not_of(".#") != std::string::npos) {
      return row.place.Error(JoinKey(key, "rows"), absl::StrCat("each row must be ", width,
                                                                " of `#` and `.`, in quotes"));
    }
    at -= width;
    for (size_t x = 0; x < width; ++x)
      (*world.mutable_solid())[at + x] = row.text[x] == '#' ? 1 : 0;
  }
  return absl::OkStatus();
}

absl::Status ReadStart(const Node& start, const std::string& key, v1::World& world) {
  DEME_RETURN_IF_ERROR(CheckKeys(start, key, {"x", "y"}));
  DEME_ASSIGN_OR_RETURN(const uint64_t x, ReadMember(start, key, "x", 0, world.width() - 1));
  DEME_ASSIGN_OR_RETURN(const uint64_t y, ReadMember(start, key, "y", 0, kMaxWorldSide));
  world.set_start_x(x);
  world.set_start_y(y);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::World> ReadWorldNode(const Node& node, const std::string& key) {
  v1::World world;
  if (node.Find("rows") != nullptr) {
    DEME_RETURN_IF_ERROR(ReadRows(node, key, world));
  } else if (node.Find("objects") != nullptr) {
    DEME_RETURN_IF_ERROR(ReadObjects(node, key, world));
  } else {
    return node.place.Error(
        key, "expected an Evolution Gym world, with `grid_width`, `grid_height` and `objects`");
  }
  if (const Node* start = node.Find("start")) {
    DEME_RETURN_IF_ERROR(ReadStart(*start, JoinKey(key, "start"), world));
  }
  if (world.solid().find(1) == std::string::npos) {
    return node.place.Error(key, "the world has no fixed cell to stand on");
  }
  return world;
}

Node WorldNode(const v1::World& world) {
  Node rows = Node::List();
  const size_t width = std::max(world.width(), 1U);
  for (size_t at = 0; at < world.solid().size() && rows.items.size() <= kMaxWorldSide;
       at += width) {
    std::string row = world.solid().substr(at, width);
    for (char& cell : row) cell = cell != 0 ? '#' : '.';
    rows.items.push_back(Node::String(std::move(row)));
  }
  std::ranges::reverse(rows.items);
  Node node = Node::Mapping();
  node.Add("rows", std::move(rows));
  if (world.has_start_x()) {
    Node start = Node::Mapping();
    start.Add("x", Node::Whole(world.start_x()));
    start.Add("y", Node::Whole(world.start_y()));
    node.Add("start", std::move(start));
  }
  return node;
}

}  // namespace deme::input
