#pragma once

// Soft ground sags and loose blocks settle in the same way in every episode, until the robot comes
// near. So that motion is computed once, and the tuned engine replays it.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/models/creatures/gym/islands.h"
#include "core/models/creatures/gym/mesh.h"
#include "core/models/creatures/gym/stepper.h"

namespace deme::gym {

// How a mesh without robots moves from its start.
class Recording {
 public:
  static constexpr size_t kMaxBytes = 12 << 20;

  // The mesh must outlive it.
  Recording(const Mesh& mesh, int most_steps);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  // Records a further step, or gives false once it is complete, which all else requires. It ends
  // early at `kMaxBytes`, or before a step that is not sound. It has no step at all if every part
  // that moves is scored.
  bool Extend();

  int steps() const { return steps_; }
  size_t parts() const { return mesh_.parts.size(); }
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

  const Mesh& mesh_;
  // These five serve `Extend` alone.
  int most_steps_ = 0;
  std::vector<int> moving_;
  std::vector<Box> reaches_;
  State state_;
  std::unique_ptr<Stepper> stepper_;

  int steps_ = 0;
  std::vector<Island> islands_;
  std::vector<Outline> outlines_;
  // A row for each step, with a column for each moving point.
  std::vector<Moment> moments_;
  // By point.
  std::vector<size_t> columns_;
};

// Makes a recording once that is likely to pay. Any number of threads may share it.
class Scenery {
 public:
  // The mesh has no robot, and an episode takes up to so many steps.
  Scenery(Mesh mesh, int steps) : mesh_(std::move(mesh)), steps_(steps) {}

  // Counts a step that was taken without the recording. Once those have cost as much as the
  // recording will, it records a few steps too, so that no call takes long.
  void CountStep();

  // Null until it is complete.
  const Recording* recording() const { return complete_.load(std::memory_order_acquire); }

 private:
  const Mesh mesh_;
  const int steps_;
  std::atomic<int64_t> steps_taken_ = 0;
  std::mutex recorder_;
  std::optional<Recording> recording_;
  std::atomic<const Recording*> complete_ = nullptr;
};

}  // namespace deme::gym
