#include "core/models/creatures/gym/world_file.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "core/base/refusal.h"

namespace deme::gym {
namespace {

using Json = nlohmann::json;
// By index, which is y * grid_width + x.
using Cells = std::map<int, Material>;

absl::StatusOr<Json> Parse(std::string_view text) {
  if (text.size() > kMaxWorldFileBytes) {
    return Refusal("a world file may have at most ", kMaxWorldFileBytes >> 20, " MB");
  }
  // The parser would keep the last of two objects of one name, and lose the other unseen.
  std::vector<std::set<std::string>> keys;
  std::string repeated;
  const auto watch_keys = [&](int /*depth*/, Json::parse_event_t event, const Json& value) {
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(value.get<std::string>()).second) {
      repeated = value.dump();
    }
    return true;
  };
  try {
    Json file = Json::parse(text, watch_keys);
    if (!repeated.empty()) return Refusal("the key ", repeated, " is given twice");
    return file;
  } catch (const Json::exception& error) {
    const std::string message = error.what();
    return Refusal("not JSON: ", absl::CHexEscape(message.substr(message.find(' ') + 1, 200)));
  }
}

// Null if `parent` lacks it.
const Json& Member(const Json& parent, const std::string& key) {
  static const Json kNull;
  const auto found = parent.find(key);
  return found == parent.end() ? kNull : *found;
}

absl::StatusOr<int> WholeNumber(const Json& value, const std::string& what, int least, int most) {
  const double number = value.is_number() ? value.get<double>() : least - 1;
  if (number >= least && number <= most && number == static_cast<int>(number)) {
    return static_cast<int>(number);
  }
  return Refusal(what, " must be a whole number from ", least, " to ", most,
                 value.is_number() ? ", not " + value.dump() : "");
}

absl::StatusOr<Cells> ReadCells(const Json& object, int width) {
  const Json& indices = Member(object, "indices");
  const Json& types = Member(object, "types");
  if (!indices.is_array() || !types.is_array() || indices.size() != types.size()) {
    return Refusal("`indices` and `types` must be lists of the same length");
  }
  if (indices.empty()) return Refusal("it has no cells");
  Cells cells;
  for (size_t i = 0; i < indices.size(); ++i) {
    // Evolution Gym lets an object reach above `grid_height`.
    DEME_ASSIGN_OR_RETURN(const int index, WholeNumber(indices[i], absl::StrCat("indices[", i, "]"),
                                                       0, width * kMaxWorldSide - 1));
    DEME_ASSIGN_OR_RETURN(const int type,
                          WholeNumber(types[i], absl::StrCat("types[", i, "]"), 1, 5));
    if (!cells.emplace(index, static_cast<Material>(type)).second) {
      return Refusal("cell ", index, " is listed twice");
    }
  }
  return cells;
}

// Pairs of neighbouring cells, the lesser index first, of which neither lists the other. A task's
// world may have none, and there each must list the other.
using Cuts = std::vector<std::pair<int, int>>;

absl::StatusOr<Cuts> ReadCuts(const Json& neighbours, const Cells& cells, int width, bool may_cut) {
  Cuts cuts;
  if (neighbours.is_null()) return cuts;
  if (!neighbours.is_object()) return Refusal("`neighbors` must list each cell's neighbours");
  const auto lists = [&](int index, int other) {
    const Json& listed = Member(neighbours, std::to_string(index));
    return std::find(listed.begin(), listed.end(), other) != listed.end();
  };
  for (const auto& [index, material] : cells) {
    if (!Member(neighbours, std::to_string(index)).is_array())
      return Refusal("`neighbors` has no list for cell ", index);
    const int column = index % width;
    for (const int other : {column > 0 ? index - 1 : -1, column + 1 < width ? index + 1 : -1,
                            index - width, index + width}) {
      if (!cells.contains(other) || lists(index, other)) continue;
      if (!may_cut) {
        return Refusal("`neighbors` does not join cell ", index, " to cell ", other,
                       " beside it; join them, or make them separate objects");
      }
      if (index < other && !lists(other, index)) cuts.emplace_back(index, other);
    }
  }
  return cuts;
}

absl::StatusOr<Blueprint> ReadObject(const std::string& name, const Json& object, int width,
                                     bool may_cut) {
  DEME_ASSIGN_OR_RETURN(const Cells cells, ReadCells(object, width));
  DEME_ASSIGN_OR_RETURN(const Cuts cuts,
                        ReadCuts(Member(object, "neighbors"), cells, width, may_cut));
  const int bottom = cells.begin()->first / width;
  const int top = cells.rbegin()->first / width;
  int left = width;
  int right = 0;
  for (const auto& [index, material] : cells) {
    left = std::min(left, index % width);
    right = std::max(right, index % width);
  }
  Grid grid = Grid::Filled(right - left + 1, top - bottom + 1, Material::kEmpty);
  const auto in_grid = [&](int index) {
    return (top - index / width) * grid.width + index % width - left;
  };
  for (const auto& [index, material] : cells) grid.cells[in_grid(index)] = material;
  std::vector<uint8_t> bits(cuts.empty() ? 0 : grid.cells.size());
  for (const auto& [lesser, greater] : cuts) {
    if (greater == lesser + width) {
      bits[in_grid(greater)] |= Blueprint::kCutBelow;
    } else {
      bits[in_grid(lesser)] |= Blueprint::kCutRight;
    }
  }
  return Blueprint{name,
                   {static_cast<double>(left), static_cast<double>(bottom)},
                   std::move(grid),
                   std::move(bits)};
}

absl::StatusOr<std::vector<Blueprint>> ReadObjects(std::string_view json, bool may_cut) {
  DEME_ASSIGN_OR_RETURN(const Json file, Parse(json));
  const Json& objects = Member(file, "objects");
  if (!objects.is_object())
    return Refusal("not a world of Evolution Gym: it has no `objects` by name");
  DEME_ASSIGN_OR_RETURN(const int width,
                        WholeNumber(Member(file, "grid_width"), "`grid_width`", 1, kMaxWorldSide));
  if (std::cmp_greater(objects.size(), kMaxWorldObjects)) {
    return Refusal("a world may have at most ", kMaxWorldObjects, " objects");
  }
  std::vector<Blueprint> world;
  size_t cells = 0;
  size_t area = 0;
  for (const auto& [name, value] : objects.items()) {
    cells += Member(value, "indices").size();
    if (cells > kMaxWorldCells)
      return Refusal("a world may have at most ", kMaxWorldCells, " cells");
    absl::StatusOr<Blueprint> object = ReadObject(name, value, width, may_cut);
    if (!object.ok()) return WithContext(object.status(), "object " + Json(name).dump());
    area += object->grid.cells.size();
    if (area > kMaxWorldArea) {
      return Refusal("the rectangles around a world's objects may cover at most ", kMaxWorldArea,
                     " voxels together");
    }
    world.push_back(*std::move(object));
  }
  return world;
}

Json ObjectJson(const Object& object, int width) {
  const Grid& grid = object.grid;
  const auto index = [&](int row, int column) {
    return (object.y + grid.height - 1 - row) * width + object.x + column;
  };
  Json json;
  for (int row = 0; row < grid.height; ++row) {
    for (int column = 0; column < grid.width; ++column) {
      if (grid.at(row, column) == Material::kEmpty) continue;
      json["indices"].push_back(index(row, column));
      json["types"].push_back(static_cast<int>(grid.at(row, column)));
      Json& neighbours = json["neighbors"][std::to_string(index(row, column))] = Json::array();
      for (const auto& [r, c] : {std::pair(row - 1, column), std::pair(row, column - 1),
                                 std::pair(row, column + 1), std::pair(row + 1, column)}) {
        if (grid.at(r, c) != Material::kEmpty) neighbours.push_back(index(r, c));
      }
    }
  }
  return json;
}

}  // namespace

std::string WorldFile(const World& world) {
  int width = 1;
  int height = 1;
  for (const Object& object : world.objects) {
    width = std::max(width, object.x + object.grid.width);
    height = std::max(height, object.y + object.grid.height);
  }
  Json objects = Json::object();
  for (const Object& object : world.objects) objects[object.name] = ObjectJson(object, width);
  const Json file = {{"grid_width", width}, {"grid_height", height}, {"objects", objects}};
  return file.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

absl::StatusOr<World> ReadWorld(std::string_view json) {
  DEME_ASSIGN_OR_RETURN(std::vector<Blueprint> objects, ReadObjects(json, false));
  World world;
  for (Blueprint& object : objects) {
    world.objects.push_back({object.name, static_cast<int>(object.place.x),
                             static_cast<int>(object.place.y), std::move(object.grid)});
  }
  return world;
}

absl::StatusOr<std::vector<Blueprint>> ReadBlueprints(std::string_view json) {
  return ReadObjects(json, true);
}

}  // namespace deme::gym
