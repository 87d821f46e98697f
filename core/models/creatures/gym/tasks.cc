#include "core/models/creatures/gym/tasks.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>

namespace deme::gym {
namespace {

struct Post {
  int x;
  // With the floor.
  int height;
};

World Floor(int length, std::initializer_list<Post> posts = {}) {
  int height = 1;
  for (const Post& post : posts) height = std::max(height, post.height);
  Grid grid = Grid::Filled(length, height, Material::kEmpty);
  std::fill(grid.cells.end() - length, grid.cells.end(), Material::kFixed);
  for (const Post& post : posts) {
    for (int row = height - post.height; row < height; ++row) {
      grid.cells[row * length + post.x] = Material::kFixed;
    }
  }
  return {{{"ground", 0, 0, std::move(grid)}}};
}

World LongFloor() { return Floor(100); }
World ShortFloor() { return Floor(70); }
World Yard() { return Floor(60, {{0, 8}, {59, 8}}); }
World Pen() { return Floor(20, {{0, 10}, {1, 10}, {18, 10}, {19, 10}}); }

World Pipe() {
  World world = Floor(7, {{0, 90}, {6, 90}});
  std::fill_n(world.objects[0].grid.cells.begin(), 7, Material::kFixed);
  return world;
}

template <int Height>
World WithPost() {
  return Floor(30, {{0, 5}, {17, Height}, {29, 5}});
}

template <int X, int Y, Material Filling>
World WithPackage() {
  World world = LongFloor();
  world.objects.push_back({"package", X, Y, Grid::Filled(3, 2, Filling)});
  return world;
}

constexpr Finish PastX(double x, double bonus) { return {.x = x, .bonus = bonus}; }
constexpr Finish PastY(double y, double bonus) { return {.y = y, .bonus = bonus}; }

using enum Aim;
constexpr auto kFile = nullptr;

constexpr auto kTasks = std::to_array<Task>({
    {"Walker-v0", 500, 1, 1, "VS", kWalk, LongFloor, PastX(9.9, 1)},
    {"BridgeWalker-v0", 500, 2, 5, "VOS", kWalk, kFile, PastX(6, 1)},
    {"CaveCrawler-v0", 1000, 1, 2, "VSFC", kWalk, kFile, PastX(6.9, 1)},
    {"BidirectionalWalker-v0", 1000, 33, 1, "VSG", kVisitGoals, ShortFloor},
    {"UpStepper-v0", 600, 1, 1, "VOSF", kWalk, kFile, PastX(6.9, 2), 75},
    {"DownStepper-v0", 500, 1, 11, "VOSF", kWalk, kFile, PastX(7.4, 2), 90},
    {"ObstacleTraverser-v0", 1000, 2, 1, "VOSF", kWalk, kFile, PastX(7.9, 2), 90},
    {"ObstacleTraverser-v1", 1000, 2, 4, "VOSF", kWalk, kFile, PastX(5.9, 2)},
    {"Hurdler-v0", 1000, 2, 4, "VOSF", kWalk, kFile, {}, 90},
    {.name = "GapJumper-v0",
     .steps = 1000,
     .start_x = 1,
     .start_y = 6,
     .senses = "VOSF",
     .aim = kWalk,
     .can_fall = true},
    {.name = "PlatformJumper-v0",
     .steps = 1000,
     .start_x = 1,
     .start_y = 6,
     .senses = "VOSF",
     .aim = kWalk,
     .tipping_degrees = 90,
     .can_fall = true},
    {.name = "Traverser-v0",
     .steps = 600,
     .start_x = 1,
     .start_y = 9,
     .senses = "VOSF",
     .aim = kWalk,
     .finish = PastX(5.9, 2),
     .adds_blocks = true},
    {"Climber-v0", 400, 1, 1, "VS", kClimb, Pipe, PastY(8.6, 1)},
    {"Climber-v1", 600, 1, 1, "VS", kClimb, kFile, PastY(6.5, 1)},
    {.name = "Climber-v2",
     .steps = 1000,
     .start_x = 1,
     .start_y = 1,
     .senses = "VOSC",
     .aim = kClimbAndWalk,
     .sight = 3},
    {.name = "Jumper-v0",
     .steps = 500,
     .start_x = 32,
     .start_y = 1,
     .senses = "VSF",
     .aim = kJump,
     .built_in_world = Yard,
     .sight = 2},
    {"Flipper-v0", 600, 60, 1, "OS", kFlip, ShortFloor},
    {"Balancer-v0", 600, 15, 3, "OS", kBalanceOnPost, WithPost<3>},
    {"Balancer-v1", 600, 10, 1, "OS", kBalanceBesidePost, WithPost<4>},
    {"AreaMaximizer-v0", 600, 7, 1, "S", kGrowArea, Pen},
    {"AreaMinimizer-v0", 600, 7, 1, "S", kShrinkArea, Pen},
    // So spelt in Evolution Gym.
    {"WingspanMazimizer-v0", 600, 7, 1, "S", kGrowWidth, Pen},
    {"HeightMaximizer-v0", 500, 7, 1, "S", kGrowHeight, Pen},
    {"Carrier-v0", 500, 1, 1, "VDWS", kCarry, WithPackage<3, 6, Material::kSoft>, PastX(9.9, 1)},
    {"Carrier-v1", 1000, 1, 4, "VDWS", kCarryToTable},
    {"Pusher-v0", 500, 1, 1, "VDWS", kPush, WithPackage<8, 1, Material::kSoft>, PastX(9.9, 1)},
    {"Pusher-v1", 600, 13, 1, "VDWS", kPush, WithPackage<8, 1, Material::kRigid>, PastX(6.9, 1)},
    {"Thrower-v0", 300, 1, 1, "VDWS", kThrow},
    {"Catcher-v0", 400, 22, 1, "DVWQS", kCatch, LongFloor},
    {"Lifter-v0", 300, 2, 3, "VDWQS", kLift},
    {"BeamToppler-v0", 1000, 1, 1, "DVWQS", kTopple},
    {"BeamSlider-v0", 1000, 1, 1, "DVWQS", kSlide},
});

}  // namespace

std::string_view Task::load() const {
  if (aim == kTopple || aim == kSlide) return "beam";
  return senses.find(static_cast<char>(Sense::kLoadOffset)) == senses.npos ? "" : "package";
}

std::span<const Task> Tasks() { return kTasks; }

const Task* FindTask(std::string_view name) {
  const auto found = std::ranges::find(kTasks, name, &Task::name);
  return found == kTasks.end() ? nullptr : &*found;
}

}  // namespace deme::gym
