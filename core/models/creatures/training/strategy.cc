#include "core/models/creatures/training/strategy.h"

#include <algorithm>
#include <utility>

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

}  // namespace deme::evolution
