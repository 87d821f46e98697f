#include "core/models/creatures/evolution/breeder.h"

#include <bit>

#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/draws.h"

namespace deme::evolution {
namespace {

constexpr uint64_t kBodyStream = 1;
constexpr uint64_t kWeightsStream = 2;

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

}  // namespace

Breeder::Breeder(const v1::Evolution& settings, const Physics& physics)
    : physics_(physics),
      mutation_(settings.mutation()),
      evolve_body_(settings.evolve_body()),
      weights_(physics.traits().weights),
      grid_{static_cast<int>(settings.width()), static_cast<int>(settings.height())} {
  if (settings.has_start_from()) start_from_ = GenomeOf(settings.start_from());
  if (settings.has_body()) body_ = BodyOf(settings.body());
}

voxel::Genome Breeder::Founder(const population::Birth& birth) const {
  if (start_from_) {
    const bool original = birth.generation == 0 && birth.index == 0;
    return original ? *start_from_ : Child(*start_from_, birth);
  }
  voxel::Genome genome = {body_ ? *body_ : RandomBody(birth.Stream(kBodyStream)),
                          std::vector<float>(weights_)};
  Random random = birth.Stream(kWeightsStream);
  for (float& weight : genome.weights) {
    weight = static_cast<float>(mutation_.initial_sd() * ZigguratNormal(random));
  }
  return genome;
}

voxel::Genome Breeder::Child(voxel::Genome parent, const population::Birth& birth) const {
  if (evolve_body_) MutateBody(birth.Stream(kBodyStream), parent.body);
  MutateWeights(mutation_, birth.Stream(kWeightsStream), parent.weights);
  return parent;
}

// Rejection keeps it uniform. At least a quarter of the draws are valid, on every grid.
voxel::Body Breeder::RandomBody(Random random) const {
  voxel::Body body = grid_;
  do {
    for (int cell = 0; cell < body.size(); ++cell) body.cells[cell] = RandomMaterial(random);
  } while (!physics_.CheckBody(body).ok());
  return body;
}

void Breeder::MutateBody(Random random, voxel::Body& body) const {
  if (!random.Chance(mutation_.body_rate())) return;
  voxel::Material& cell = body.cells[random.Below(body.size())];
  const voxel::Material before = cell;
  cell = RandomMaterial(random);
  if (cell != before && !physics_.CheckBody(body).ok()) cell = before;
}

}  // namespace deme::evolution
