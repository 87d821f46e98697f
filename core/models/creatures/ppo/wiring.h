#pragma once

// How a network is joined to a robot. Its inputs and outputs belong to places on the body's grid,
// so a weight means the same in every body and every world.

#include <span>
#include <vector>

#include "core/models/creatures/gym/episode.h"
#include "core/models/creatures/ppo/network.h"
#include "core/models/creatures/ppo/routine.h"

namespace deme::ppo {

// All that decides what a policy's weights mean. There is an output for each cell of the grid, row
// by row. The inputs are, in this order:
//  - the task's observation without the robot's shape;
//  - for each corner of the grid, row by row, how far it is from its place at rest, in x and y;
//  - the last action of each cell;
//  - the clock;
//  - the robot's travel in x and y, where the task lets it sense its velocity.
struct Layout {
  // The sine and cosine of the routine's period, those of this one, and then the step's number.
  static constexpr int kSecondPeriod = 24;
  static constexpr size_t kClockInputs = 5;
  static constexpr size_t kTravelInputs = 2;

  static Layout Of(const gym::Task& task, int width, int height, int hidden_units);

  size_t width = 0;
  size_t height = 0;
  size_t senses = 0;
  size_t hidden_units = 0;

  size_t cells() const { return width * height; }
  size_t corners() const { return (width + 1) * (height + 1); }
  size_t extra_inputs() const { return cells() + kClockInputs + kTravelInputs; }
  size_t inputs() const { return senses + 2 * corners() + extra_inputs(); }
  NetworkShape actor() const { return {inputs(), hidden_units, cells()}; }
  NetworkShape critic() const { return {inputs(), hidden_units, 1}; }

  bool operator==(const Layout&) const = default;
};

// What a muscle does at an output of 0, and before the first action.
inline constexpr double kRestingAction = 1;

// The inputs and outputs that one body has. The other inputs are 0.
class Wiring {
 public:
  // The mesh is that of an episode of the body. Without `extra_inputs`, the network is given the
  // observation as it is. With them, it also has its last action, clock and travel, and angles run
  // from -pi to pi, so that they do not jump when the robot is upright.
  Wiring(const Layout& layout, const gym::Task& task, const gym::Mesh& mesh, bool extra_inputs,
         Routine routine);

  const Routine& routine() const { return routine_; }
  const std::vector<size_t>& inputs() const { return inputs_; }
  // For each muscle, in the order of the actions.
  const std::vector<size_t>& outputs() const { return outputs_; }

  // These two require that the routine's wait is over.

  // A value for each of `inputs()`. They last until the next call.
  std::span<double> Read(const gym::Episode& episode, std::span<const double> last_actions);

  // For the episode's next step: the routine, with the network's outputs added.
  void Drive(const gym::Episode& episode, std::span<const float> outputs,
             std::span<double> actions) const;

 private:
  // Where an input is in the observation.
  struct Source {
    size_t index;
    double at_rest = 0;
    bool wraps = false;
  };

  void AddShape(const Layout& layout, const gym::Mesh& mesh, size_t first_index);

  bool extra_inputs_;
  bool knows_travel_ = false;
  Routine routine_;
  std::vector<size_t> inputs_;
  std::vector<size_t> outputs_;
  // For the first of `inputs_`.
  std::vector<Source> sources_;
  std::vector<double> observation_;
  std::vector<double> values_;
};

}  // namespace deme::ppo
