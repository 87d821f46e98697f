#pragma once

// The `waves` brain: every muscle follows a wave of its own, all of one period, and senses nothing.

#include <span>
#include <vector>

#include "core/models/creatures/voxel/genome.h"

namespace deme::evolution {

// The first weight sets the period. Each cell of the grid then has three: of the sine, of the
// cosine, and a bias.
constexpr int WavesWeights(int cells) { return 1 + 3 * cells; }

class Waves {
 public:
  explicit Waves(const voxel::Genome& genome);

  // In steps.
  double period() const { return period_; }
  // An action from 0.6 to 1.6 for each muscle, in the order of the body's cells.
  void Act(int step, std::span<double> actions) const;

 private:
  struct Wave {
    double sine;
    double cosine;
    double bias;
  };

  double period_;
  std::vector<Wave> waves_;
};

}  // namespace deme::evolution
