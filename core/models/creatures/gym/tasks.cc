#include "core/models/creatures/gym/tasks.h"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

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

std::vector<Object> LooseBlocks() {
  struct Block {
    int x;
    int y;
    int side;
  };
  constexpr Block kBlocks[] = {
      {20, 1, 3}, {24, 1, 3}, {27, 1, 2}, {31, 1, 3}, {34, 1, 3}, {38, 1, 2}, {41, 1, 3},
      {45, 1, 3}, {21, 4, 3}, {24, 4, 2}, {26, 4, 1}, {29, 4, 2}, {31, 4, 3}, {34, 4, 2},
      {36, 4, 2}, {40, 4, 3}, {43, 4, 2}, {46, 4, 3}, {20, 7, 2}, {23, 7, 2}, {26, 7, 2},
      {29, 7, 2}, {32, 7, 2}, {35, 7, 2}, {38, 7, 2}, {41, 7, 2}, {44, 7, 2}};
  std::vector<Object> blocks;
  for (const auto& [x, y, side] : kBlocks) {
    blocks.push_back({"block " + std::to_string(blocks.size() + 1), x, y,
                      Grid::Filled(side, side, Material::kRigid)});
  }
  return blocks;
}

std::vector<Object> PackageAbovePegs() {
  const Grid peg = Grid::Filled(5, 1, Material::kFixed);
  return {{"package", 21, 41, Grid::Filled(3, 2, Material::kSoft)},
          {"upper peg", 17, 39, peg},
          {"lower peg", 19, 25, peg}};
}

// Rounding makes the order of a formula's operations part of the task.

constexpr char kForwards[] = "delta(robot.x)";

EndingRule Goal(const char* when, const char* bonus) { return {"goal", when, bonus}; }

std::vector<Task> Journeys() {
  const std::vector<Sense> on_rough_ground = ReadSenses("velocity, orientation, shape, floor");
  const EndingRule fell = {"fell", "robot.y < 0.4", "-3"};
  const EndingRule tipped = {"tipped",
                             "robot.orientation > pi / 2 and robot.orientation < 3 * pi / 2", "-3"};
  const EndingRule tilted = {
      "tipped", "robot.orientation > 75 * pi / 180 and robot.orientation < 2 * pi - 75 * pi / 180",
      "-3"};
  return {
      {"Walker-v0",
       500,
       1,
       1,
       ReadSenses("velocity, shape"),
       kForwards,
       {Goal("robot.x > 9.9", "1")},
       LongFloor},
      {"BridgeWalker-v0",
       500,
       2,
       5,
       ReadSenses("velocity, orientation, shape"),
       kForwards,
       {Goal("robot.x > 6", "1")}},
      {"CaveCrawler-v0",
       1000,
       1,
       2,
       ReadSenses("velocity, shape, floor, ceiling"),
       kForwards,
       {Goal("robot.x > 6.9", "1")}},
      {.name = "BidirectionalWalker-v0",
       .steps = 1000,
       .start_x = 33,
       .start_y = 1,
       .senses = ReadSenses("velocity, shape, goal"),
       .reward = "abs(previous(robot.x) - goal.x) - abs(robot.x - goal.x)",
       .endings = {Goal("goals_left == 0", "1")},
       .built_in_world = ShortFloor,
       .chance = Chance::kGoals},
      {"UpStepper-v0", 600, 1, 1, on_rough_ground, kForwards, {Goal("robot.x > 6.9", "2"), tilted}},
      {"DownStepper-v0",
       500,
       1,
       11,
       on_rough_ground,
       kForwards,
       {Goal("robot.x > 7.4", "2"), tipped}},
      {"ObstacleTraverser-v0",
       1000,
       2,
       1,
       on_rough_ground,
       kForwards,
       {Goal("robot.x > 7.9", "2"), tipped}},
      {"ObstacleTraverser-v1",
       1000,
       2,
       4,
       on_rough_ground,
       kForwards,
       {Goal("robot.x > 5.9", "2")}},
      {"Hurdler-v0", 1000, 2, 4, on_rough_ground, kForwards, {tipped}},
      {"GapJumper-v0", 1000, 1, 6, on_rough_ground, kForwards, {fell}},
      {"PlatformJumper-v0", 1000, 1, 6, on_rough_ground, kForwards, {fell, tipped}},
      {.name = "Traverser-v0",
       .steps = 600,
       .start_x = 1,
       .start_y = 9,
       .senses = on_rough_ground,
       .reward = kForwards,
       .endings = {Goal("robot.x > 5.9", "2")},
       .objects = LooseBlocks()},
  };
}

std::vector<Task> Feats() {
  const std::vector<Sense> moving = ReadSenses("velocity, shape");
  const std::vector<Sense> turning = ReadSenses("orientation, shape");
  const std::vector<Sense> shape = ReadSenses("shape");
  // The orientation jumps as it passes through 0.
  const char* const turn =
      "delta(robot.orientation)"
      " - 2 * pi * (previous(robot.orientation) < pi / 3 and robot.orientation > 5 * pi / 3)"
      " + 2 * pi * (robot.orientation < pi / 3 and previous(robot.orientation) > 5 * pi / 3)";
  return {
      {"Climber-v0", 400, 1, 1, moving, "delta(robot.y)", {Goal("robot.y > 8.6", "1")}, Pipe},
      {"Climber-v1", 600, 1, 1, moving, "delta(robot.y)", {Goal("robot.y > 6.5", "1")}},
      {.name = "Climber-v2",
       .steps = 1000,
       .start_x = 1,
       .start_y = 1,
       .senses = ReadSenses("velocity, orientation, shape, ceiling"),
       .reward = "delta(robot.y) + 0.2 * delta(robot.x)",
       .sight = 3},
      {.name = "Jumper-v0",
       .steps = 500,
       .start_x = 32,
       .start_y = 1,
       .senses = ReadSenses("velocity, shape, floor"),
       .reward = "10 * delta(robot.y) - 5 * abs(delta(robot.x))",
       .built_in_world = Yard,
       .sight = 2},
      {"Flipper-v0", 600, 60, 1, turning, turn, {{"edge", "robot.x < 0.1"}}, ShortFloor},
      {"Balancer-v0",
       600,
       15,
       3,
       turning,
       "-delta(abs(robot.x - 1.7)) - delta(abs(robot.y - 0.5))",
       {},
       WithPost<3>},
      {"Balancer-v1",
       600,
       10,
       1,
       turning,
       "-delta(abs(robot.x - 1.75)) - delta(abs(robot.y - 0.6))",
       {},
       WithPost<4>},
      {"AreaMaximizer-v0", 600, 7, 1, shape, "10 * delta(robot.area)", {}, Pen},
      {"AreaMinimizer-v0", 600, 7, 1, shape, "-10 * delta(robot.area)", {}, Pen},
      // So spelt in Evolution Gym.
      {"WingspanMazimizer-v0", 600, 7, 1, shape, "delta(robot.width)", {}, Pen},
      {"HeightMaximizer-v0", 500, 7, 1, shape, "delta(robot.height)", {}, Pen},
  };
}

std::vector<Task> TasksWithLoads() {
  using enum Material;
  const std::vector<Sense> package =
      ReadSenses("velocity, package.offset, package.velocity, shape");
  const std::vector<Sense> beam =
      ReadSenses("beam.offset, velocity, beam.velocity, beam.orientation, shape");
  const char* const push =
      "0.75 * delta(package.x) + 0.5 * delta(robot.x) - delta(abs(robot.x - package.x))"
      " + if(package.y < 0, 10 * delta(package.y), 0)";
  return {
      {"Carrier-v0",
       500,
       1,
       1,
       package,
       "0.5 * delta(package.x) + 0.5 * delta(robot.x) + if(package.y < 0.3, 10 * delta(package.y), "
       "0)",
       {Goal("robot.x > 9.9", "1")},
       WithPackage<3, 6, kSoft>},
      {"Carrier-v1", 1000, 1, 4, package,
       "-delta(abs(robot.x - 4))"
       " + if(package.y < if(package.x > 2, 0.4, 0.6), 10 * delta(package.y), 0)"},
      {"Pusher-v0",
       500,
       1,
       1,
       package,
       push,
       {Goal("robot.x > 9.9", "1")},
       WithPackage<8, 1, kSoft>},
      {"Pusher-v1",
       600,
       13,
       1,
       package,
       push,
       {Goal("robot.x > 6.9", "1")},
       WithPackage<8, 1, kRigid>},
      {"Thrower-v0", 300, 1, 1, package,
       "delta(package.x) + if(robot.x < 0, 0.25, -0.25) * delta(robot.x)"},
      {.name = "Catcher-v0",
       .steps = 400,
       .start_x = 22,
       .start_y = 1,
       .senses =
           ReadSenses("package.offset, velocity, package.velocity, package.orientation, shape"),
       .reward = "-delta(abs(robot.x - package.x)) + if(package.y < 0.5, 10 * delta(package.y), 0)",
       .built_in_world = LongFloor,
       .objects = PackageAbovePegs(),
       .chance = Chance::kShift},
      {"Lifter-v0", 300, 2, 3,
       ReadSenses("velocity, package.offset, package.velocity, package.orientation, shape"),
       "10 * delta(package.y) - 10 * delta(abs(package.x - 0.55))"
       " + if(robot.y < 0.3, 20 * delta(robot.y), 0)"},
      {"BeamToppler-v0",
       1000,
       1,
       1,
       beam,
       "-delta(abs(robot.x - beam.x)) + abs(delta(beam.x)) + 3 * abs(delta(beam.y))"
       " - 10 * delta(beam.y)",
       {Goal("beam.x < 0.2", "1")}},
      {"BeamSlider-v0",
       1000,
       1,
       1,
       beam,
       "-delta(abs(robot.x - beam.x)) + delta(beam.x)",
       {Goal("beam.x < 0.2", "1")}},
  };
}

}  // namespace

std::span<const Task> Tasks() {
  static const std::vector<Task> all = [] {
    std::vector<Task> tasks;
    for (const std::vector<Task>& some : {Journeys(), Feats(), TasksWithLoads()}) {
      tasks.insert(tasks.end(), some.begin(), some.end());
    }
    return tasks;
  }();
  return all;
}

const Task* FindTask(std::string_view name) {
  const auto found = std::ranges::find(Tasks(), name, &Task::name);
  return found == Tasks().end() ? nullptr : &*found;
}

}  // namespace deme::gym
