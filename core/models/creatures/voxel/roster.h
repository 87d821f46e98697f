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
struct Contestant {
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
  Roster(const Rules& rules, int lanes);

  void Begin(const Ground* ground, std::span<const Trial> trials);
  // The trial for a free lane, if any is left.
  std::optional<Contestant> Take();
  // Whether a waiting trial must have a lane now, or else it would end after all others. If so,
  // `PutBack` the running one with the fewest steps left. The arguments are of the running trials.
  bool NeedsLane(int64_t steps_left, int fewest_steps_left) const;
  void PutBack(Contestant contestant) { bench_.push_back(std::move(contestant)); }

  // Takes a contestant whose settling has just ended.
  void RememberSettled(const Contestant& contestant);

 private:
  struct Settled {
    Body body;
    const Ground* ground = nullptr;
    std::optional<Contestant> contestant;
  };

  Settled& SlotOf(const Body& body);

  const Rules& rules_;
  const int lanes_;
  const Ground* ground_ = nullptr;
  // Trials move from `waiting_` to `bench_`, and from there to a lane and maybe back.
  std::span<const Trial> waiting_;
  std::vector<Contestant> bench_;
  // A hash table in which a newcomer replaces whatever is in its slot.
  std::vector<Settled> settled_;
};

}  // namespace deme::voxel
