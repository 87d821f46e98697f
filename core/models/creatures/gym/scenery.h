#pragma once

// Soft ground sags and loose blocks settle in the same way in every episode, until the robot comes
// near. So that motion is computed once, and the tuned engine replays it.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/models/creatures/gym/islands.h"
#include "core/models/creatures/gym/mesh.h"
#include "core/models/creatures/gym/physics.h"

namespace deme::gym {

// How a mesh without robots moves from its start.
class Recording {
 public:
  static constexpr size_t kMaxBytes = 12 << 20;

  // It ends earlier at `kMaxBytes`, or before a step that is not sound. It has no step at all if
  // every part that moves is scored.
  Recording(const Mesh& mesh, int most_steps);

  int steps() const { return steps_; }
  size_t parts() const { return parts_; }
  std::span<const Island> islands() const { return islands_; }
  // Over all of the steps.
  const Outline& outline(size_t island) const { return outlines_[island]; }

  // Whether `state` begins with this mesh at its start.
  bool StartsAt(const State& state) const;
  // Puts an island's points as they are after a step, counted from 0.
  void Replay(size_t island, int step, State& state) const;

 private:
  struct Moment {
    Vector position;
    Vector earlier_position;
    Vector velocity;
  };

  std::vector<Vector> start_;
  size_t parts_;
  int steps_ = 0;
  std::vector<Island> islands_;
  std::vector<Outline> outlines_;
  // A row for each step, with a column for each moving point.
  std::vector<Moment> moments_;
  size_t row_size_ = 0;
  // By point.
  std::vector<size_t> columns_;
};

// Makes a recording once that is likely to pay. Any number of threads may share it.
class Scenery {
 public:
  // The mesh has no robot, and an episode takes up to so many steps.
  Scenery(Mesh mesh, int steps) : mesh_(std::move(mesh)), steps_(steps) {}

  // Counts a step that was taken without the recording.
  void CountStep() { steps_taken_.fetch_add(1, std::memory_order_relaxed); }

  // Null until those steps have cost as much as the recording will.
  const Recording* recording();

 private:
  const Mesh mesh_;
  const int steps_;
  std::atomic<int64_t> steps_taken_ = 0;
  std::once_flag once_;
  std::optional<Recording> recording_;
};

}  // namespace deme::gym
