#include "core/models/creatures/evolution/breeder.h"

#include <bit>
#include <map>

#include "core/math/bulk_draws.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/cppn.h"
#include "core/models/creatures/evolution/ppo_settings.h"
#include "core/models/creatures/ppo/policy.h"

namespace deme::evolution {
namespace {

// After this many tries at a body that keeps the rules, a child has its parent's.
constexpr int kCrossoverTries = 8;
constexpr int kCppnTries = 200;
constexpr int kNewBodyTries = 100;

voxel::Material RandomMaterial(Random& random) {
  return static_cast<voxel::Material>(random.Below(voxel::kMaterials));
}

void MutateWeights(const v1::Evolution::Mutation& mutation, Random random,
                   std::vector<float>& weights) {
  const uint32_t octaves = mutation.weight_octaves();
  const double sd = mutation.weight_sd() * (1U << random.Below(2 * octaves + 1)) / (1U << octaves);
  for (size_t first = 0; first < weights.size(); first += 32) {
    for (uint32_t hits = ChanceBits(mutation.weight_rate(), random); hits != 0; hits &= hits - 1) {
      const size_t i = first + std::countr_zero(hits);
      if (i < weights.size()) weights[i] += static_cast<float>(sd * ZigguratNormal(random));
    }
  }
}

// For each cell, whether it lies on one side of a random straight cut through the grid.
std::vector<bool> RandomSide(const voxel::Body& grid, Random& random) {
  std::vector<bool> side(grid.size());
  if (grid.size() == 1) return side;
  const auto line = static_cast<int>(random.Below(grid.width + grid.height - 2)) + 1;
  const bool before = random.Chance(0.5);
  for (int cell = 0; cell < grid.size(); ++cell) {
    const int place = line < grid.width ? cell % grid.width : grid.width - 1 + cell / grid.width;
    side[cell] = (place < line) == before;
  }
  return side;
}

}  // namespace

Breeder::Breeder(const v1::Evolution& settings, const Physics& physics)
    : physics_(physics),
      mutation_(settings.mutation()),
      evolve_body_(settings.evolve_body() && settings.algorithm() != v1::Evolution::CMA_ES &&
                   !TrainsOneBody(settings)),
      has_policy_(BrainOf(settings) == v1::Evolution::POLICY),
      has_cppn_(settings.encoding() == v1::Evolution::CPPN),
      population_(PopulationOf(settings)),
      grid_{static_cast<int>(settings.width()), static_cast<int>(settings.height())} {
  if (settings.has_body()) body_ = BodyOf(settings.body());
  if (!settings.has_start_from()) return;
  for (const v1::Creature& creature : CreaturesIn(settings.start_from())) {
    start_from_.push_back(GenomeOf(creature));
    if (!has_cppn_) start_from_.back().cppn.clear();
  }
}

voxel::Genome Breeder::Founder(const population::Birth& birth) const {
  if (!start_from_.empty()) {
    // Every island starts from all of them if it has the room, and otherwise from the next ones.
    const size_t skipped =
        start_from_.size() > population_ ? size_t{birth.island} * population_ : 0;
    const voxel::Genome& source = start_from_[(skipped + birth.index) % start_from_.size()];
    const bool original = birth.generation == 0 && birth.index < start_from_.size();
    return original ? source : Child(source, birth);
  }
  voxel::Genome genome = {body_.value_or(grid_), RandomWeights(birth)};
  if (!body_) DrawRandomBody(birth.Stream(kBodyStream), genome);
  return genome;
}

std::vector<float> Breeder::RandomWeights(const population::Birth& birth) const {
  if (has_policy_) return ppo::Policy::Blank(physics_.setup().layout().policy());
  std::vector<float> weights(physics_.traits().weights());
  Random random = birth.Stream(kWeightsStream);
  for (float& weight : weights)
    weight = static_cast<float>(mutation_.initial_sd() * ZigguratNormal(random));
  return weights;
}

voxel::Genome Breeder::Child(voxel::Genome parent, const population::Birth& birth) const {
  Random random = birth.Stream(kBodyStream);
  if (has_policy_) {
    // A policy changes only when a new body trains, so a child with its parent's would be a copy.
    const voxel::Body before = parent.body;
    for (int i = 0; i < kNewBodyTries && parent.body == before; ++i) MutateBody(random, parent);
  } else {
    MutateBody(random, parent);
    MutateWeights(mutation_, birth.Stream(kWeightsStream), parent.weights);
  }
  return parent;
}

void Breeder::MutateBody(Random& random, voxel::Genome& genome) const {
  for (uint32_t i = 0; evolve_body_ && i < mutation_.body_tries(); ++i) {
    if (!random.Chance(mutation_.body_rate())) continue;
    has_cppn_ ? ChangeCppn(random, genome) : ChangeCell(random, genome.body);
  }
}

// A cell takes along the weights that drive it alone, and a hidden unit comes whole from either.
voxel::Genome Breeder::Cross(const voxel::Genome& parent, const voxel::Genome& mate,
                             const population::Birth& birth) const {
  Random random = birth.Stream(kCrossoverStream);
  for (int i = 0; i < kCrossoverTries; ++i) {
    voxel::Genome child = parent;
    const std::vector<bool> is_mates = RandomSide(grid_, random);
    if (evolve_body_ && has_cppn_) {
      CrossCppn(mate.cppn, random, child.cppn);
      DrawBody(child.cppn, child.body);
    } else if (evolve_body_) {
      for (int cell = 0; cell < grid_.size(); ++cell) {
        if (is_mates[cell]) child.body.cells[cell] = mate.body.cells[cell];
      }
    }
    if (!physics_.CheckBody(child.body).ok()) continue;
    if (has_policy_) return child;

    std::map<int, bool> unit_is_mates;
    for (size_t weight = 0; weight < child.weights.size(); ++weight) {
      const int owner = physics_.traits().weight_owners[weight];
      if (owner < 0 && !unit_is_mates.contains(owner)) unit_is_mates[owner] = random.Chance(0.5);
      if (owner < 0 ? unit_is_mates[owner] : is_mates[owner])
        child.weights[weight] = mate.weights[weight];
    }
    return child;
  }
  return parent;
}

// Rejection keeps it uniform. At least a quarter of the draws are valid, on every grid.
void Breeder::DrawRandomBody(Random random, voxel::Genome& genome) const {
  do {
    if (has_cppn_) {
      genome.cppn = RandomCppn(random);
      DrawBody(genome.cppn, genome.body);
    } else {
      for (int cell = 0; cell < grid_.size(); ++cell)
        genome.body.cells[cell] = RandomMaterial(random);
    }
  } while (!physics_.CheckBody(genome.body).ok());
}

void Breeder::ChangeCell(Random& random, voxel::Body& body) const {
  voxel::Material& cell = body.cells[random.Below(body.size())];
  const voxel::Material before = cell;
  cell = RandomMaterial(random);
  if (cell != before && !physics_.CheckBody(body).ok()) cell = before;
}

// Most changes of a network leave its picture alone, so they add up until one shows.
void Breeder::ChangeCppn(Random& random, voxel::Genome& genome) const {
  voxel::Body drawn = genome.body;
  for (int i = 0; i < kCppnTries; ++i) {
    std::vector<float> genes = genome.cppn;
    MutateCppn(random, genes);
    if (genes == genome.cppn) continue;
    DrawBody(genes, drawn);
    if (drawn != genome.body && !physics_.CheckBody(drawn).ok()) continue;
    genome.cppn = std::move(genes);
    if (drawn != std::exchange(genome.body, drawn)) return;
  }
}

}  // namespace deme::evolution
