#include "core/models/creatures/evolution/brain_strategy.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/search/ranking.h"

namespace deme::evolution {
namespace {

// With more weights, learning their correlations would take more trials than a search has.
constexpr size_t kMostCorrelatedWeights = 100;
// Far beyond where every unit is saturated, and far within a float.
constexpr double kLargestWeight = 1e9;

// Its members are the last generation, the best first.
class BrainSearch final : public search::Search {
 public:
  BrainSearch(const search::Settings& settings, double step_size, const GenomeFormat& format,
              const Physics& physics, std::vector<search::Member> members)
      : Search(settings, std::move(members)),
        step_size_(step_size),
        format_(format),
        physics_(physics) {}

  std::vector<search::Request> Ask(int64_t generation, Random& random) override {
    std::vector<search::Request> requests = Search::Ask(generation, random);
    if (members_.empty() || (state_.empty() && !members_.front().valid())) return requests;
    Resume();
    const std::vector<voxel::Genome> genomes = strategy_->Ask(random);
    for (search::Request& request : requests)
      request.proposal = GenomeBytes(genomes[request.ticket]);
    return requests;
  }

  std::string State() const override { return state_; }
  bool Restore(std::string_view state) override {
    state_ = state;
    const bool fits = state.empty() || (!members_.empty() && Resume());
    strategy_.reset();
    return fits;
  }

 private:
  // Anew for each generation, so that a run goes the same way wherever it has stopped. Once it has
  // converged, it starts again around the best member.
  bool Resume() {
    strategy_.emplace(format_.GenomeIn(members_.front().genotype->genome()), physics_, step_size_,
                      settings_.population);
    return state_.empty() || strategy_->Restore(state_);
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
         search::Ranking(offspring, search::Settings().invalid_merit).BestFirst(offspring.size())) {
      members_.push_back(std::move(offspring[index]));
    }
  }

  double step_size_;
  GenomeFormat format_;
  const Physics& physics_;
  // Empty until it has proposed a generation.
  std::string state_;
  // From `Ask` until `Tell`.
  std::optional<BrainStrategy> strategy_;
};

}  // namespace

BrainStrategy::BrainStrategy(voxel::Genome start, const Physics& physics, double step_size,
                             uint32_t population)
    : start_(std::move(start)) {
  search::RealSettings settings = {.population = population, .step_size = step_size};
  for (size_t i = 0; i < start_.weights.size(); ++i) {
    const int owner = physics.traits().weight_owners[i];
    if (owner >= 0 && !IsMuscle(start_.body.cells[owner])) continue;
    searched_.push_back(i);
    settings.start.push_back(start_.weights[i]);
  }
  settings.cells.resize(searched_.size());
  settings.separable = searched_.size() > kMostCorrelatedWeights;
  if (population == 0) settings.population = UsualPopulation(settings.method, searched_.size());
  search_ = search::RealSearch::Create(settings);
}

std::vector<voxel::Genome> BrainStrategy::Ask(Random& random) {
  std::vector<voxel::Genome> genomes;
  for (const search::Request& request : search_->Ask(0, random)) {
    const search::Point point = search::Unpacked(request.proposal);
    std::vector<float>& weights = genomes.emplace_back(start_).weights;
    for (size_t i = 0; i < point.size(); ++i) {
      weights[searched_[i]] =
          static_cast<float>(std::clamp(point[i], -kLargestWeight, kLargestWeight));
    }
  }
  return genomes;
}

void BrainStrategy::Tell(std::span<const double> fitness) {
  std::vector<search::Result> results(fitness.size());
  for (uint32_t ticket = 0; ticket < results.size(); ++ticket)
    results[ticket] = {.ticket = ticket, .fitness = fitness[ticket]};
  search_->Tell(std::move(results));
}

std::unique_ptr<search::Search> MakeBrainSearch(const search::Settings& settings, double step_size,
                                                const GenomeFormat& format, const Physics& physics,
                                                std::vector<search::Member> members) {
  return std::make_unique<BrainSearch>(settings, step_size, format, physics, std::move(members));
}

}  // namespace deme::evolution
