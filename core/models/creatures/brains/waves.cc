#include "core/models/creatures/brains/waves.h"

#include <algorithm>
#include <cmath>

namespace deme::brains {
namespace {

constexpr double kMiddlePeriod = 16;
constexpr double kShortestPeriod = 4;
constexpr double kLongestPeriod = 400;

}  // namespace

// Near 0 this is exp(weight / 2), so that mutation changes a period by a share of itself.
double PeriodOf(double weight) {
  const double half = weight / 2;
  return std::clamp(kMiddlePeriod * (half + std::sqrt(half * half + 1)), kShortestPeriod,
                    kLongestPeriod);
}

Waves::Waves(const voxel::Genome& genome) : period_(PeriodOf(genome.weights[0])) {
  for (int cell = 0; cell < genome.body.size(); ++cell) {
    if (!IsMuscle(genome.body.cells[cell])) continue;
    const float* own = &genome.weights[WavesWeights(cell)];
    waves_.push_back({own[0], own[1], own[2]});
  }
}

void Waves::Act(int step, std::span<double> actions) const {
  const SineCosine clock = Clock(step);
  for (size_t muscle = 0; muscle < waves_.size(); ++muscle)
    actions[muscle] = ActionOf(Drive(muscle, clock));
}

}  // namespace deme::brains
