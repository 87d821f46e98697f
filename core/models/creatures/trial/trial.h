#pragma once

// A creature's trial and its replay, in either physics. Lengths are in voxels.

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/math/random.h"
#include "core/models/creatures/voxel/genome.h"
#include "core/models/creatures/voxel/outcome.h"
#include "core/models/creatures/voxel/replay.h"

namespace deme::evolution {

// A row for each step, with a number for each muscle.
using Actions = std::vector<std::vector<double>>;

// Decides whether `give_up` applies: all of it in a search, and in the final only to penetration.
enum class Stage : uint8_t { kSearch, kFinal, kReport };

// In voxels, on each axis.
inline constexpr double kNudge = 1e-5;

enum class Disturbance : uint8_t {
  // The setup's.
  kNoise,
  kNone,
  // In place of noise, what a sound score survives: a quarter of the time step or, in a task, a
  // start with each point up to `kNudge` from its place.
  kCheck,
};

// What only a task's trial has.
struct Episode {
  int steps = 0;
  // Such as "goal" or "step limit"; empty if the actions ran out first.
  std::string ending;
  // Whether the task's own rule ended it.
  bool ended = false;
  double deepest_penetration = 0;
  bool owes_score_to_penetration = false;
  // The task's random choices, if it makes any.
  std::vector<int> draws;
  // The sum of its rewards, which is more than the fitness where the penetration flaw is
  // discounted.
  double score = 0;
  // Whether it counts as published records do: whole, valid, undisturbed, and with no gain from
  // that flaw.
  bool is_clean = false;
  // Those of the rules, in order of name.
  std::vector<double> measures;
  // Where the rules gave no number, which counts as diverging.
  std::string fault;
};

// The one record of a trial, whoever asked for it.
struct TrialResult {
  bool valid() const { return invalid == voxel::Invalid::kNo; }
  // Why it is not valid.
  std::string cause() const {
    return episode && !episode->fault.empty() ? episode->fault : std::string(CauseName(invalid));
  }

  // `voxel::kInvalidFitness` after an invalid trial.
  double fitness = voxel::kInvalidFitness;
  // These four are as in `voxel::Outcome`.
  voxel::Invalid invalid = voxel::Invalid::kNo;
  float invalid_time = 0;
  float mean_contact = 0;
  float mean_height = 0;
  // As in `voxel::Outcome`.
  double reached = 0;
  int64_t steps = 0;
  std::optional<Episode> episode;
};

// A trial at its start or after a step, in its physics' own units and precision.
struct Moment {
  struct Point {
    double x = 0;
    double y = 0;
    double vx = 0;
    double vy = 0;
    bool in_contact = false;
  };

  int step = 0;
  double time = 0;
  // What the step added to the score, and the score so far.
  double reward = 0;
  double score = 0;
  std::vector<Point> robot;
  // Of a task that has one.
  std::vector<Point> load;
  // What each muscle was told in the step, in the order of the body's cells. Empty at the start.
  std::vector<double> commands;
};

using Tracer = std::function<void(const Moment&)>;

struct Replay {
  struct Cell {
    // As in a body, or 5 for a fixed cell.
    int material = 0;
    // Indexes into a frame's `corners`: top left, top right, bottom right, bottom left.
    std::array<int, 4> corners{};
    // For the robot's cells, an index into a frame's `commands`.
    int command = -1;
  };

  struct Object {
    std::string name;
    std::vector<Cell> cells;
  };

  // Its corners are those of all objects, and its centre is the robot's.
  using Frame = voxel::Frame;

  // The frame at which the clock starts.
  size_t start_frame() const { return settled_frame < std::ssize(frames) ? settled_frame : 0; }

  voxel::Body body;
  TrialResult result;
  // Empty in deme's own physics.
  std::string task;
  // Whether the trial ended early because the body fell out of the world.
  bool fell = false;
  // Everything that moves, the robot first.
  std::vector<Object> objects;
  // An index into `objects` of the one that the task is about, or 0.
  int load = 0;
  std::vector<Frame> frames;
  // By frame, the x of the place that the robot is to visit next. Empty unless its task has such.
  std::vector<float> goals;
  // The frame at which settling ends, which an invalid trial may not reach.
  int settled_frame = 0;
  // Convex polygons to fill, counter-clockwise. They may touch and overlap.
  std::vector<std::vector<voxel::Point>> ground;
  // In a task, all that the muscles were told.
  Actions actions;
};

struct Trial {
  voxel::Genome genome;
  RunSeed seed;
  // Unless null, these drive the muscles in place of the brain, until they run out.
  const Actions* actions = nullptr;
  // Unless empty, these stand in for a task's random draws.
  std::vector<int> draws;
  // With the seed, decides the noise and the draws. See `TrialNumber`.
  uint64_t number = 0;
  Stage stage = Stage::kReport;
  Disturbance disturbance = Disturbance::kNoise;
  // A trial on one terrain may be watched: this is shown every step, and that is filled in.
  const Tracer* tracer = nullptr;
  Replay* replay = nullptr;
};

}  // namespace deme::evolution
