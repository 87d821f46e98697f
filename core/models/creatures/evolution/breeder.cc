#include "core/models/creatures/evolution/breeder.h"

#include <bit>

#include "core/models/creatures/evolution/draws.h"

namespace deme::evolution {
namespace {

voxel::Material RandomMaterial(Random& random) {
  return static_cast<voxel::Material>(random.Below(voxel::kMaterials));
}

// Rejection keeps it uniform. At least a third of the draws are valid, on every grid.
voxel::Body RandomBody(const voxel::TrialSettings& trial, Random random) {
  voxel::Body body{.width = trial.width, .height = trial.height};
  do {
    for (int cell = 0; cell < body.size(); ++cell) body.cells[cell] = RandomMaterial(random);
  } while (!voxel::IsValid(body));
  return body;
}

void MutateBody(const v1::Evolution::Mutation& mutation, Random random, voxel::Body& body) {
  if (!random.Chance(mutation.body_rate())) return;
  voxel::Material& cell = body.cells[random.Below(body.size())];
  const voxel::Material before = cell;
  cell = RandomMaterial(random);
  if (cell != before && !voxel::IsValid(body)) cell = before;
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

voxel::Genome Breeder::Founder(const Birth& birth) const {
  if (rules_.start_from) {
    const bool original = birth.generation == 0 && birth.index == 0;
    return original ? *rules_.start_from : Child(*rules_.start_from, birth);
  }
  voxel::Genome genome;
  genome.body =
      rules_.body ? *rules_.body : RandomBody(rules_.trial, Stream(Purpose::kBody, birth));
  genome.weights.resize(rules_.trial.brain().weights());
  Random random = Stream(Purpose::kWeights, birth);
  for (float& weight : genome.weights) {
    weight = static_cast<float>(rules_.mutation.initial_sd() * ZigguratNormal(random));
  }
  return genome;
}

voxel::Genome Breeder::Child(const voxel::Genome& parent, const Birth& birth) const {
  voxel::Genome child = parent;
  if (rules_.evolve_body) MutateBody(rules_.mutation, Stream(Purpose::kBody, birth), child.body);
  MutateWeights(rules_.mutation, Stream(Purpose::kWeights, birth), child.weights);
  return child;
}

Random Breeder::SelectionStream(uint32_t generation, uint32_t island) const {
  return Stream(Purpose::kSelection, {.generation = generation, .island = island});
}

Random Breeder::Stream(Purpose purpose, const Birth& birth) const {
  return {seed_, static_cast<uint64_t>(purpose), birth.generation,
          uint64_t{birth.island} << 32 | birth.index};
}

}  // namespace deme::evolution
