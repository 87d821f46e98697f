#include "core/models/creatures/brains/brain.h"

#include "core/models/creatures/brains/networks.h"
#include "core/models/creatures/brains/waves.h"
#include "core/models/creatures/ppo/policy.h"

namespace deme::brains {
namespace {

class WavesBrain final : public Brain {
 public:
  explicit WavesBrain(const voxel::Genome& genome) : waves_(genome) {}

  void Act(int step, std::span<double> actions) override { waves_.Act(step, actions); }

 private:
  Waves waves_;
};

class PostureBrain final : public Brain {
 public:
  explicit PostureBrain(const voxel::Genome& genome) {
    for (int cell = 0; cell < genome.body.size(); ++cell) {
      if (IsMuscle(genome.body.cells[cell])) held_.push_back(ActionOf(genome.weights[cell] / 2.0));
    }
  }

  void Act(int /*step*/, std::span<double> actions) override {
    std::ranges::copy(held_, actions.begin());
  }

 private:
  std::vector<double> held_;
};

class PolicyBrain final : public Brain {
 public:
  PolicyBrain(const Layout& layout, const voxel::Genome& genome, const gym::Episode& episode,
              const voxel::Noise& noise)
      : pilot_(layout.policy(), ppo::Policy::In(layout.policy(), genome.weights), *layout.task,
               episode, noise) {}

  void Act(int /*step*/, std::span<double> actions) override { pilot_.Act(actions); }

 private:
  ppo::Pilot pilot_;
};

}  // namespace

int Layout::weights() const { return static_cast<int>(Owners().size()); }

std::vector<int> Layout::Owners() const {
  constexpr int kClock = -1;
  if (kind == Kind::kPolicy) return std::vector<int>(ppo::Policy::Size(policy()), kClock);
  std::vector<int> owners(kind == Kind::kPosture ? 0 : 1, kClock);
  const auto add_cells = [&](int each) {
    for (int cell = 0; cell < cells(); ++cell) owners.insert(owners.end(), each, cell);
  };
  const auto add_units = [&](int each) {
    for (int unit = 1; unit <= hidden_units; ++unit)
      owners.insert(owners.end(), each, kClock - unit);
  };
  if (kind == Kind::kModular) {
    add_units(ModularUnitWeights(*this));
    owners.push_back(kClock);
    return owners;
  }
  add_cells(kind == Kind::kPosture ? 1 : kWaveWeights);
  if (kind == Kind::kCentral) {
    add_units(CentralUnitWeights(*this));
    add_cells(hidden_units);
  }
  return owners;
}

std::unique_ptr<Brain> Brain::Make(const Layout& layout, const voxel::Genome& genome,
                                   const gym::Episode& episode, const voxel::Noise& noise) {
  if (layout.kind == Kind::kWaves) return std::make_unique<WavesBrain>(genome);
  if (layout.kind == Kind::kPosture) return std::make_unique<PostureBrain>(genome);
  if (layout.kind == Kind::kPolicy)
    return std::make_unique<PolicyBrain>(layout, genome, episode, noise);
  return (layout.kind == Kind::kCentral ? MakeCentral : MakeModular)(layout, genome, episode,
                                                                     noise);
}

}  // namespace deme::brains
