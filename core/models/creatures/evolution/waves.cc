#include "core/models/creatures/evolution/waves.h"

#include <algorithm>
#include <cmath>

#include "core/math/elementary.h"

namespace deme::evolution {
namespace {

constexpr double kMiddlePeriod = 16;
constexpr double kShortestPeriod = 4;
constexpr double kLongestPeriod = 400;

// Near 0 this is exp(weight / 2), so that mutation changes a period by a share of itself.
double PeriodOf(double weight) {
  const double half = weight / 2;
  return std::clamp(kMiddlePeriod * (half + std::sqrt(half * half + 1)), kShortestPeriod,
                    kLongestPeriod);
}

}  // namespace

Waves::Waves(const voxel::Genome& genome) : period_(PeriodOf(genome.weights[0])) {
  for (int cell = 0; cell < genome.body.size(); ++cell) {
    if (!IsMuscle(genome.body.cells[cell])) continue;
    const float* own = &genome.weights[WavesWeights(cell)];
    waves_.push_back({own[0], own[1], own[2]});
  }
}

void Waves::Act(int step, std::span<double> actions) const {
  const auto [sine, cosine] = SineCosineOfTurns(step / period_);
  for (size_t muscle = 0; muscle < waves_.size(); ++muscle) {
    const Wave& wave = waves_[muscle];
    actions[muscle] =
        std::clamp(1.1 + (wave.sine * sine + wave.cosine * cosine + wave.bias / 2), 0.6, 1.6);
  }
}

}  // namespace deme::evolution
