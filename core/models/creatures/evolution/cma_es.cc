#include "core/models/creatures/evolution/cma_es.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/models/creatures/trial/genome_bytes.h"
#include "core/search/ranking.h"

namespace deme::evolution {
namespace {

// Its members are the last generation, the best first.
class CreatureCmaEs final : public search::Search {
 public:
  CreatureCmaEs(const v1::Evolution& settings, const Physics& physics,
                std::vector<search::Member> members)
      : Search({.population = settings.population()}, std::move(members)),
        options_{settings.cma_es().step_size(), settings.population(),
                 settings.evolve_body() && !settings.has_body() && !settings.has_start_from(),
                 settings.cma_es().parent_share()},
        format_(physics),
        physics_(physics) {}

  std::vector<search::Request> Ask(int64_t generation, Random& random) override {
    std::vector<search::Request> requests = Search::Ask(generation, random);
    if (members_.empty() || (state_.empty() && !members_.front().valid())) return requests;
    Strategy& strategy = Resume();
    // The new generation replaces all of them, and may need their room.
    members_.clear();
    auto next = requests.begin();
    strategy.Ask(random,
                 [&](const voxel::Genome& genome) { next++->proposal = GenomeBytes(genome); });
    return requests;
  }

  std::string State() const override { return state_; }
  bool Restore(std::string_view state) override {
    state_ = state;
    return state.empty() || (!members_.empty() && AroundBest().Restore(state));
  }

 private:
  Strategy AroundBest() const {
    return {format_.GenomeIn(members_.front().genotype->genome()), physics_, options_};
  }

  // Anew for each generation, so that a run goes the same way wherever it has stopped. Once it has
  // converged, it starts again around the best member.
  Strategy& Resume() {
    Strategy& strategy = strategy_.emplace(AroundBest());
    if (!state_.empty()) strategy.Restore(state_);
    return strategy;
  }

  std::vector<uint32_t> ChooseParents(int64_t /*generation*/, Random& /*random*/) const override {
    return {};
  }

  void Select(std::vector<search::Member> offspring) override {
    if (strategy_) {
      std::vector<double> fitness(offspring.size());
      std::ranges::transform(offspring, fitness.begin(), &search::Member::fitness);
      strategy_->Tell(fitness);
      state_ = strategy_->State();
      strategy_.reset();
    }
    members_.clear();
    for (const uint32_t index :
         search::Ranking(offspring, settings_.invalid_merit).BestFirst(offspring.size())) {
      members_.push_back(std::move(offspring[index]));
    }
  }

  Strategy::Options options_;
  GenomeFormat format_;
  const Physics& physics_;
  // Empty until it has proposed a generation.
  std::string state_;
  // From `Ask` until `Tell`.
  std::optional<Strategy> strategy_;
};

}  // namespace

std::unique_ptr<search::Search> MakeCreatureCmaEs(const v1::Evolution& settings,
                                                  const Physics& physics,
                                                  std::vector<search::Member> members) {
  return std::make_unique<CreatureCmaEs>(settings, physics, std::move(members));
}

}  // namespace deme::evolution
