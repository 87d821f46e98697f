#pragma once

// The `waves` brain: every muscle follows a wave of its own, all of one period, and senses nothing.

#include <span>
#include <vector>

#include "core/math/elementary.h"
#include "core/models/creatures/gym/laws.h"
#include "core/models/creatures/voxel/genome.h"

namespace deme::brains {

// The first weight sets the period. Each cell of the grid then has these: of the sine, of the
// cosine, and a bias.
inline constexpr int kWaveWeights = 3;
constexpr int WavesWeights(int cells) { return 1 + kWaveWeights * cells; }

// In steps, from any brain's first weight.
double PeriodOf(double weight);

// A drive of 0 holds a muscle in the middle of its range, and one of 0.5 reaches the end.
inline double ActionOf(double drive) { return gym::Clamped(1.1 + drive); }

class Waves {
 public:
  explicit Waves(const voxel::Genome& genome);

  SineCosine Clock(int step) const { return SineCosineOfTurns(step / period_); }
  // Muscles are numbered in the order of the body's cells.
  double Drive(size_t muscle, SineCosine clock) const {
    const Wave& wave = waves_[muscle];
    return wave.sine * clock.sine + wave.cosine * clock.cosine + wave.bias / 2;
  }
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

}  // namespace deme::brains
