#pragma once

// Objects that a user adds, drives and moves at will, with every state that they have been in. It
// behaves as Evolution Gym's simulator does, and checks all that it is given.

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/models/creatures/gym/mesh.h"
#include "core/models/creatures/gym/physics.h"
#include "core/models/creatures/gym/simulator.h"

namespace deme::gym {

inline constexpr int kMaxSandboxObjects = 1000;
inline constexpr int kMaxSandboxCells = 20'000;
// How far from 0 an object may be put, in voxels on either axis.
inline constexpr int kMaxSandboxReach = 100'000;

// The `cuts` of a blueprint whose only joins are between these pairs of indices into its grid.
absl::StatusOr<std::vector<uint8_t>> CutsLeftBy(std::span<const std::array<double, 2>> joins,
                                                const Grid& grid);

// For one thread at a time. What is refused changes nothing.
class Sandbox {
 public:
  // An object's share of a state.
  struct Pose {
    // It holds from this time until that of the next.
    int since;
    // By how much it was shifted at that time.
    Vector shift;
    std::vector<Vector> values;

    std::span<const Vector> positions() const { return Third(0); }
    std::span<const Vector> earlier_positions() const { return Third(1); }
    std::span<const Vector> velocities() const { return Third(2); }

   private:
    std::span<const Vector> Third(size_t index) const {
      return std::span(values).subspan(index * (values.size() / 3), values.size() / 3);
    }
  };

  explicit Sandbox(Engine engine = Engine::kTuned);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  // It is at rest in its place, now and at all earlier times.
  absl::Status Add(const Blueprint& blueprint);

  // Takes an action for each of the robot's muscles. They hold until its next, and start at 1.
  absl::Status Drive(std::string_view robot, std::span<const double> actions);

  // A step that is not sound leaves the time and its record as they were. The next one carries on
  // from where a robot collapsed, or from before a divergence.
  StepResult Step();

  // Shifts an object by world units, with its motion unchanged, and records the present anew.
  absl::Status Move(std::string_view name, Vector shift);

  // Forgets all that came later. The actions stay. Evolution Gym does not go back `exactly`: it
  // takes each point's velocity for its motion in the last substep.
  absl::Status GoBack(int64_t time, bool exactly);

  // The number of sound steps.
  int time() const { return time_; }
  const Mesh& mesh() const { return mesh_; }
  // Unlike the record, it shows a collapse.
  const State& state() const { return state_; }

  // An index into the mesh's parts.
  absl::StatusOr<int> Find(std::string_view name) const;
  // The pose lasts until the next change.
  absl::StatusOr<const Pose*> PoseAt(int part, int64_t time) const;
  absl::StatusOr<double> OrientationAt(int part, int64_t time) const;
  absl::Status CheckTime(int64_t time) const;

 private:
  absl::Status CheckRoom(const Blueprint& blueprint) const;
  void Record(int part);
  void RecordWhatMoves();

  std::unique_ptr<Physics> physics_;
  // Whether the physics holds the present mesh and state.
  bool is_loaded_ = false;
  bool anything_moves_ = false;
  Mesh mesh_;
  std::map<std::string, int, std::less<>> parts_by_name_;
  State state_;
  std::vector<double> actions_;
  // By part: the shifts that contacts have yet to feel.
  std::vector<Vector> shifts_;
  // Whether there has been one since the last sound step.
  bool was_shifted_ = false;
  int time_ = 0;
  // By part, in the order of time. One that stands still gains a pose only when it is shifted.
  std::vector<std::vector<Pose>> poses_;
};

}  // namespace deme::gym
