#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/models/creatures/voxel/kernel.h"
#include "core/models/creatures/voxel/scorekeeper.h"

namespace deme::voxel {

// All that changes about a corner, and about the springs that lead right and down from it.
struct CornerState {
  Point position;
  Point velocity;
  float right_rest = 0;
  float down_rest = 0;
  float diagonal_rest = 0;
};

// A trial between two control steps, which any lane can carry on with.
struct RunningTrial {
  Trial trial;
  Scorekeeper score;
  // As of its last time in a lane; empty if it has yet to start.
  std::vector<CornerState> corners;
};

// Decides which of a batch's trials are in the lanes. It saves time in two ways, and neither
// changes a result. A body that has settled before starts from there, since the brain has no part
// in that. And a batch's last trials take turns, so that they end together and leave no lane idle.
class Roster {
 public:
  Roster(const StepConstants& rules, int lanes);

  void Begin(const Ground* ground, std::span<const Trial> trials);
  // The trial for a free lane, if any is left.
  std::optional<RunningTrial> Take();
  // Whether a waiting trial must have a lane now, or else it would end after all others. If so,
  // `PutBack` the running one with the fewest steps left. The arguments are of the running trials.
  bool NeedsLane(int64_t steps_left, int fewest_steps_left) const;
  void PutBack(RunningTrial running) { bench_.push_back(std::move(running)); }

  // Takes a trial whose settling has just ended.
  void RememberSettled(const RunningTrial& running);

 private:
  struct Settled {
    Body body;
    const Ground* ground = nullptr;
    std::optional<RunningTrial> running;
  };

  Settled& SlotOf(const Body& body);

  const StepConstants& rules_;
  const int lanes_;
  const Ground* ground_ = nullptr;
  // Trials move from `waiting_` to `bench_`, and from there to a lane and maybe back.
  std::span<const Trial> waiting_;
  std::vector<RunningTrial> bench_;
  // A hash table in which a newcomer replaces whatever is in its slot.
  std::vector<Settled> settled_;
};

}  // namespace deme::voxel
