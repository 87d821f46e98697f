#include "core/models/creatures/voxel/evaluator.h"

#include "core/math/float_mode.h"
#include "core/models/creatures/voxel/kernel.h"
#include "core/models/creatures/voxel/scorekeeper.h"

namespace deme::voxel {

struct Evaluator::State {
  explicit State(const TrialSettings& settings)
      : rules(settings), grounds(GroundsOf(settings)), terrain_score(settings.terrain_score) {}

  const StepConstants rules;
  const std::vector<std::optional<Ground>> grounds;
  const TerrainScore terrain_score;
  const std::unique_ptr<Kernel> kernel = Kernel::Make(rules);

  std::vector<Trial> trials;
  // By genome and then by terrain.
  std::vector<Outcome> outcomes;
};

Evaluator::Evaluator(const TrialSettings& settings) {
  const StandardFloatMode float_mode;
  state_ = std::make_unique<State>(settings);
}

Evaluator::Evaluator(Evaluator&&) noexcept = default;
Evaluator& Evaluator::operator=(Evaluator&&) noexcept = default;
Evaluator::~Evaluator() = default;

bool Evaluator::Evaluate(std::span<const Genome* const> genomes, std::span<Outcome> outcomes,
                         Watch& watch, std::span<const TrialSeed> seeds) {
  const StandardFloatMode float_mode;
  State& state = *state_;
  const size_t terrains = state.grounds.size();
  state.outcomes.assign(genomes.size() * terrains, {});
  state.trials.clear();
  for (size_t i = 0; i < genomes.size(); ++i) {
    state.trials.push_back(
        {genomes[i], &state.outcomes[i * terrains], seeds.empty() ? TrialSeed() : seeds[i]});
  }
  for (const std::optional<Ground>& ground : state.grounds) {
    if (!state.kernel->Run(ground ? &*ground : nullptr, state.trials, watch)) return false;
    std::erase_if(state.trials, [](const Trial& trial) { return !trial.outcome->valid(); });
    for (Trial& trial : state.trials) ++trial.outcome;
  }
  for (size_t i = 0; i < genomes.size(); ++i) {
    outcomes[i] =
        Combine(std::span(state.outcomes).subspan(i * terrains, terrains), state.terrain_score);
  }
  return true;
}

}  // namespace deme::voxel
