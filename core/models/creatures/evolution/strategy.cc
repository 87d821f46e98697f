#include "core/models/creatures/evolution/strategy.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/models/creatures/evolution/genome_bytes.h"
#include "core/search/ranking.h"

namespace deme::evolution {
namespace {

// With more numbers, learning their correlations would take more trials than a search has.
constexpr size_t kMostCorrelated = 100;
// Far beyond where every unit is saturated, and far within a float.
constexpr double kLargestWeight = 1e9;

// Moves the cells that are joined to this one from `rest` to `piece`.
void MovePiece(int row, int column, voxel::Body& rest, voxel::Body& piece) {
  if (rest.at(row, column) == voxel::Material::kEmpty) return;
  const int cell = row * rest.width + column;
  std::swap(piece.cells[cell], rest.cells[cell]);
  for (const int step : {-1, 1}) {
    MovePiece(row + step, column, rest, piece);
    MovePiece(row, column + step, rest, piece);
  }
}

// Of equals, the first.
voxel::Body LargestPiece(voxel::Body rest) {
  const voxel::Body nothing = {rest.width, rest.height};
  voxel::Body largest = nothing;
  for (int cell = 0; cell < rest.size(); ++cell) {
    voxel::Body piece = nothing;
    MovePiece(cell / rest.width, cell % rest.width, rest, piece);
    if (piece.Count(voxel::Material::kEmpty) < largest.Count(voxel::Material::kEmpty))
      largest = piece;
  }
  return largest;
}

// Its members are the last generation, the best first.
class CreatureCmaEs final : public search::Search {
 public:
  CreatureCmaEs(const v1::Evolution& settings, const Physics& physics,
                std::vector<search::Member> members)
      : Search({.population = settings.population()}, std::move(members)),
        options_{settings.cma_es().step_size(), settings.population(),
                 settings.evolve_body() && !settings.has_body() && !settings.has_start_from(),
                 settings.cma_es().parent_share()},
        format_(settings),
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

Strategy::Strategy(voxel::Genome start, const Physics& physics, const Options& options)
    : start_(std::move(start)), physics_(physics) {
  search::RealSettings settings = {.population = options.population,
                                   .step_size = options.step_size,
                                   .parent_share = options.parent_share};
  for (size_t i = 0; i < start_.weights.size(); ++i) {
    const int owner = physics.traits().weight_owners[i];
    if (!options.searches_body && owner >= 0 && !IsMuscle(start_.body.cells[owner])) continue;
    searched_.push_back(i);
    settings.start.push_back(start_.weights[i]);
  }
  for (int cell = 0; options.searches_body && cell < start_.body.size(); ++cell) {
    // A slight lead, so that the first generation still tries all kinds of bodies.
    settings.start.resize(settings.start.size() + voxel::kMaterials);
    settings.start.end()[static_cast<int>(start_.body.cells[cell]) - voxel::kMaterials] =
        options.step_size / 4;
  }
  settings.cells.resize(settings.start.size());
  settings.separable = settings.dimensions() > kMostCorrelated;
  if (options.population == 0)
    settings.population = UsualPopulation(settings.method, settings.dimensions());
  search_ = search::RealSearch::Create(settings);
}

std::vector<voxel::Genome> Strategy::Ask(Random& random) {
  std::vector<voxel::Genome> genomes;
  Ask(random, [&](voxel::Genome genome) { genomes.push_back(std::move(genome)); });
  return genomes;
}

void Strategy::Ask(Random& random, const std::function<void(voxel::Genome)>& take) {
  search_->AskEach(random, [&](const search::Point& point) {
    voxel::Genome genome = start_;
    for (size_t i = 0; i < searched_.size(); ++i) {
      genome.weights[searched_[i]] =
          static_cast<float>(std::clamp(point[i], -kLargestWeight, kLargestWeight));
    }
    if (point.size() > searched_.size())
      genome.body = BodyAt(std::span(point).subspan(searched_.size()));
    take(std::move(genome));
  });
}

voxel::Body Strategy::BodyAt(std::span<const double> votes) const {
  voxel::Body body = start_.body;
  for (int cell = 0; cell < body.size(); ++cell, votes = votes.subspan(voxel::kMaterials)) {
    const std::span<const double> own = votes.first(voxel::kMaterials);
    body.cells[cell] = static_cast<voxel::Material>(std::ranges::max_element(own) - own.begin());
  }
  body = LargestPiece(body);
  return physics_.CheckBody(body).ok() ? body : start_.body;
}

void Strategy::Tell(std::span<const double> fitness) {
  std::vector<search::Result> results(fitness.size());
  for (uint32_t ticket = 0; ticket < results.size(); ++ticket)
    results[ticket] = {.ticket = ticket, .fitness = fitness[ticket]};
  search_->Tell(std::move(results));
}

std::unique_ptr<search::Search> MakeCreatureCmaEs(const v1::Evolution& settings,
                                                  const Physics& physics,
                                                  std::vector<search::Member> members) {
  return std::make_unique<CreatureCmaEs>(settings, physics, std::move(members));
}

}  // namespace deme::evolution
