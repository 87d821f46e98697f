#include "core/models/creatures/gym/checks.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "core/base/refusal.h"

namespace deme::gym {
namespace {

std::string Quoted(const std::string& name) { return '"' + absl::Utf8SafeCHexEscape(name) + '"'; }

// As in: overlaps the object "ground" at voxel (6, 1). Empty if they share no voxel.
std::string Overlap(int x, int y, const Grid& grid, const Object& other) {
  const int top = y + grid.height;
  const int other_top = other.y + other.grid.height;
  const int right = std::min(x + grid.width, other.x + other.grid.width);
  for (int j = std::max(y, other.y); j < std::min(top, other_top); ++j) {
    for (int i = std::max(x, other.x); i < right; ++i) {
      if (grid.at(top - 1 - j, i - x) != Material::kEmpty &&
          other.grid.at(other_top - 1 - j, i - other.x) != Material::kEmpty) {
        return absl::StrCat("overlaps the object ", Quoted(other.name), " at voxel (", i, ", ", j,
                            ")");
      }
    }
  }
  return "";
}

absl::Status CheckApart(const Object& object, std::span<const Object> others) {
  for (const Object& other : others) {
    if (object.name == other.name) {
      return Refusal("two objects are named " + Quoted(object.name));
    }
    if (const std::string overlap = Overlap(object.x, object.y, object.grid, other);
        !overlap.empty()) {
      return Refusal("the object " + Quoted(object.name) + " " + overlap);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckShape(const Grid& body) {
  if (std::max(body.width, body.height) > kMaxBodySide) {
    return Refusal("the body is ", body.width, " cells wide and ", body.height,
                   " high, and neither may be over ", kMaxBodySide);
  }
  if (std::min(body.width, body.height) < 1 ||
      std::ssize(body.cells) != int64_t{body.width} * body.height) {
    return Refusal("the body is not a rectangle of cells");
  }
  if (std::ranges::max(body.cells) > Material::kVerticalMuscle) {
    return Refusal("the body has a cell whose code is not from 0 to 4");
  }
  if (body.muscles() == 0) return Refusal("the body has no muscle");
  if (!IsJoined(body)) return Refusal("the body's cells are not all joined by their sides");
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckWorld(const Task& task, const World& world) {
  const std::string name(task.name);
  if (world.Find("robot") != nullptr) {
    return Refusal("the world has an object named \"robot\", but the task adds the robot");
  }
  for (size_t i = 0; i < world.objects.size(); ++i) {
    DEME_RETURN_IF_ERROR(CheckApart(world.objects[i], std::span(world.objects).first(i)));
  }
  for (const Object& added : PossibleObjects(task)) {
    DEME_RETURN_IF_ERROR(
        WithContext(CheckApart(added, world.objects), name + " adds objects of its own"));
  }
  // That a user's own senses lack their object is for `CheckRules` to say.
  const Task* const stock = FindTask(name);
  const bool needs_load = stock != nullptr && stock->senses == task.senses &&
                          !task.load().empty() &&
                          std::ranges::count(task.objects, task.load(), &Object::name) == 0;
  if (needs_load && world.Find(task.load()) == nullptr) {
    return Refusal(name + " needs an object named " + Quoted(std::string(task.load())) +
                   ", which the world lacks");
  }
  return absl::OkStatus();
}

absl::Status CheckRules(const Task& task, const World& world) {
  const std::string error = Rulebook(task, world).error;
  return error.empty() ? absl::OkStatus() : Refusal(error);
}

// Evolution Gym lets not even an empty cell of the grid cover an object.
absl::Status CheckBody(const Scene& scene, const Grid& body) {
  DEME_RETURN_IF_ERROR(CheckShape(body));
  const Task& task = scene.task();
  const Grid whole = Grid::Filled(body.width, body.height, Material::kSoft);
  for (const Object& object : scene.obstacles()) {
    if (const std::string overlap = Overlap(task.start_x, task.start_y, whole, object);
        !overlap.empty()) {
      return Refusal("the body does not fit the start of ", std::string(task.name),
                     ": with its lower left corner at voxel (", task.start_x, ", ", task.start_y,
                     "), its grid ", overlap);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckDraws(const Task& task, std::span<const int> draws) {
  const auto words = [](Choice choice) {
    return absl::StrCat("from ", choice.least, " to ", choice.most);
  };
  std::string wanted;
  if (task.chance == Chance::kShift) {
    if (draws.size() != 2 || !kCatcherShiftX.Has(draws[0]) || !kCatcherShiftY.Has(draws[1])) {
      wanted = "a number " + words(kCatcherShiftX) + " and one " + words(kCatcherShiftY);
    }
  } else if (task.chance == Chance::kGoals) {
    if (draws.empty() || !std::ranges::all_of(draws, [](int x) { return kGoalVoxel.Has(x); })) {
      wanted = "goals " + words(kGoalVoxel);
    }
  } else if (!draws.empty()) {
    wanted = "nothing";
  }
  if (wanted.empty()) return absl::OkStatus();
  return Refusal(std::string(task.name) + " draws " + wanted);
}

}  // namespace deme::gym
