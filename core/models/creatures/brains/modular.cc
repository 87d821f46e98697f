// The `modular` brain: every muscle runs the same small network, on the task's senses and its own.

#include <array>
#include <vector>

#include "core/models/creatures/brains/networks.h"
#include "core/models/creatures/brains/senses.h"
#include "core/models/creatures/brains/waves.h"

namespace deme::brains {
namespace {

constexpr int kPlaceSenses = 7;
// Beside a clock that swings fully, these are all that tell muscles apart.
constexpr double kPlaceGain = 3;

// Each runs from -1 to 1: its x and y on the grid, whether it pulls horizontally, and whether it
// has a neighbour above, to the right, below and to the left.
std::array<double, kPlaceSenses> PlaceOf(const gym::Cell& cell, const voxel::Body& body) {
  const auto sign = [](bool holds) { return holds ? 1.0 : -1.0; };
  const auto has_neighbour = [&](int side) { return sign((cell.outer_sides >> side & 1) == 0); };
  return {(2.0 * cell.column + 1) / body.width - 1,
          1 - (2.0 * cell.row + 1) / body.height,
          sign(cell.material == gym::Material::kHorizontalMuscle),
          has_neighbour(0),
          has_neighbour(1),
          has_neighbour(2),
          has_neighbour(3)};
}

class Modular final : public Brain {
 public:
  Modular(const Layout& layout, const voxel::Genome& genome, const gym::Episode& episode,
          const voxel::Noise& noise)
      : genome_(genome),
        episode_(episode),
        noise_(noise),
        period_(PeriodOf(genome.weights[0])),
        hidden_units_(layout.hidden_units),
        task_(*layout.task, episode),
        task_senses_(TaskSenses::Count(*layout.task)) {
    for (const gym::Cell& cell : episode.mesh().robot().cells.of(episode.mesh().cells)) {
      if (!IsMuscle(genome.body.at(cell.row, cell.column))) continue;
      muscles_.push_back({&cell, PlaceOf(cell, genome.body)});
    }
    senses_.resize(task_senses_ + muscles_.size() * kCellSenses);
  }

  void Act(int step, std::span<double> actions) override {
    Sense(step);
    const SineCosine clock = SineCosineOfTurns(step / period_);
    std::ranges::fill(actions, 0);
    WeightReader weights(&genome_.weights[1]);
    for (int unit = 0; unit < hidden_units_; ++unit) {
      double shared = weights.Weigh(clock);
      shared += weights.Weigh(std::span(senses_).first(task_senses_));
      shared += weights.Next();
      const double outgoing = weights.Next();
      for (size_t muscle = 0; muscle < muscles_.size(); ++muscle) {
        WeightReader own = weights;
        const double place = kPlaceGain * own.Weigh(muscles_[muscle].place);
        actions[muscle] +=
            outgoing * HyperbolicTangent(shared + place + own.Weigh(SensesOf(muscle)));
      }
      weights.Skip(kPlaceSenses + kCellSenses);
    }
    const double bias = weights.Next() / 2;
    for (double& action : actions) action = ActionOf(action / std::sqrt(hidden_units_) + bias);
  }

 private:
  struct Muscle {
    const gym::Cell* cell;
    std::array<double, kPlaceSenses> place;
  };

  std::span<double> SensesOf(size_t muscle) {
    return std::span(senses_).subspan(task_senses_ + muscle * kCellSenses, kCellSenses);
  }

  void Sense(int step) {
    task_.Read(std::span(senses_).first(task_senses_));
    const gym::State& state = episode_.state();
    const gym::Vector velocity = Mean(episode_.mesh().robot().points.of(state.velocities));
    for (size_t muscle = 0; muscle < muscles_.size(); ++muscle) {
      ReadCell(*muscles_[muscle].cell, state, velocity, SensesOf(muscle));
    }
    noise_.AddToSenses(step, std::span(senses_));
  }

  const voxel::Genome& genome_;
  const gym::Episode& episode_;
  voxel::Noise noise_;
  double period_;
  int hidden_units_;
  TaskSenses task_;
  size_t task_senses_;
  std::vector<Muscle> muscles_;
  // The task's, and then each muscle's.
  std::vector<double> senses_;
};

}  // namespace

int ModularUnitWeights(const Layout& layout) {
  return voxel::kClockInputs + TaskSenses::Count(*layout.task) + 2 + kPlaceSenses + kCellSenses;
}

std::unique_ptr<Brain> MakeModular(const Layout& layout, const voxel::Genome& genome,
                                   const gym::Episode& episode, const voxel::Noise& noise) {
  return std::make_unique<Modular>(layout, genome, episode, noise);
}

}  // namespace deme::brains
