// The `central` brain: each muscle's wave, corrected by one network that senses everything. Inputs
// and outputs belong to places on the grid, so a weight means the same in every body.

#include <vector>

#include "core/models/creatures/brains/networks.h"
#include "core/models/creatures/brains/senses.h"
#include "core/models/creatures/brains/waves.h"

namespace deme::brains {
namespace {

class Central final : public Brain {
 public:
  Central(const Layout& layout, const voxel::Genome& genome, const gym::Episode& episode,
          const voxel::Noise& noise)
      : genome_(genome),
        noise_(noise),
        waves_(genome),
        task_(*layout.task, episode),
        shape_(layout.width, episode),
        task_senses_(TaskSenses::Count(*layout.task)),
        senses_(task_senses_ + ShapeSenses::Count(layout.width, layout.height)),
        hidden_(layout.hidden_units) {}

  void Act(int step, std::span<double> actions) override {
    const std::span<double> of_task = std::span(senses_).first(task_senses_);
    const std::span<double> of_shape = std::span(senses_).subspan(task_senses_);
    task_.Read(of_task);
    shape_.Read(of_shape);
    noise_.AddToSenses(step, std::span(senses_));

    const SineCosine clock = waves_.Clock(step);
    WeightReader weights(&genome_.weights[WavesWeights(genome_.body.size())]);
    for (double& unit : hidden_) {
      double sum = weights.Weigh(clock);
      sum += weights.Weigh(of_task);
      sum += weights.Weigh(of_shape);
      unit = HyperbolicTangent(sum + weights.Next());
    }
    for (int cell = 0, muscle = 0; cell < genome_.body.size(); ++cell) {
      if (!IsMuscle(genome_.body.cells[cell])) {
        weights.Skip(hidden_.size());
        continue;
      }
      actions[muscle] = ActionOf(waves_.Drive(muscle, clock) + weights.Weigh(hidden_));
      ++muscle;
    }
  }

 private:
  const voxel::Genome& genome_;
  voxel::Noise noise_;
  Waves waves_;
  TaskSenses task_;
  ShapeSenses shape_;
  size_t task_senses_;
  std::vector<double> senses_;
  std::vector<double> hidden_;
};

}  // namespace

int CentralUnitWeights(const Layout& layout) {
  return voxel::kClockInputs + TaskSenses::Count(*layout.task) +
         ShapeSenses::Count(layout.width, layout.height) + 1;
}

std::unique_ptr<Brain> MakeCentral(const Layout& layout, const voxel::Genome& genome,
                                   const gym::Episode& episode, const voxel::Noise& noise) {
  return std::make_unique<Central>(layout, genome, episode, noise);
}

}  // namespace deme::brains
