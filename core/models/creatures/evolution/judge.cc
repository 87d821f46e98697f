#include "core/models/creatures/evolution/judge.h"

#include <algorithm>

namespace deme::evolution {
namespace {

using MapElites = v1::Evolution::MapElites;

// A descriptor's value, from 0 to 1. As a fraction, it falls in the right bin on a bin's edge too.
struct Share {
  double part;
  int whole;
};

Share Describe(MapElites::Descriptor descriptor, const voxel::Body& body,
               const voxel::Outcome& outcome) {
  const int filled = body.size() - body.Count(voxel::Material::kEmpty);
  const int horizontal = body.Count(voxel::Material::kHorizontalMuscle);
  const int muscles = horizontal + body.Count(voxel::Material::kVerticalMuscle);
  switch (descriptor) {
    case MapElites::MUSCLE_SHARE:
      return {static_cast<double>(muscles), filled};
    case MapElites::RIGID_SHARE:
      return {static_cast<double>(body.Count(voxel::Material::kRigid)), filled};
    case MapElites::HORIZONTAL_SHARE:
      return {static_cast<double>(horizontal), muscles};
    case MapElites::CONTACT:
      return {outcome.mean_contact, 1};
    case MapElites::HEIGHT:
      return {outcome.mean_height, body.height};
    case MapElites::CELLS:
      break;
  }
  return {static_cast<double>(filled), body.size()};
}

uint32_t NicheOf(const MapElites& map, const voxel::Body& body, const voxel::Outcome& outcome) {
  const auto bin = [&](MapElites::Descriptor descriptor) {
    const Share share = Describe(descriptor, body, outcome);
    return static_cast<uint32_t>(
        std::clamp(share.part * map.bins() / share.whole, 0.0, map.bins() - 1.0));
  };
  return bin(map.y()) * map.bins() + bin(map.x());
}

}  // namespace

absl::StatusOr<std::vector<Verdict>> Judge::Try(
    std::span<const std::shared_ptr<Individual>> creatures) {
  constexpr size_t kGenomesPerPulse = 64;
  std::vector<const voxel::Genome*> genomes(creatures.size());
  for (size_t i = 0; i < creatures.size(); ++i) {
    if (i % kGenomesPerPulse == 0 && !watch_.Pulse()) return Cancelled();
    genomes[i] = &creatures[i]->genome();
  }
  std::vector<voxel::Outcome> outcomes(creatures.size());
  if (!evaluator_.Evaluate(genomes, outcomes, watch_)) return Cancelled();

  std::vector<Verdict> verdicts(creatures.size());
  for (size_t i = 0; i < creatures.size(); ++i) {
    const voxel::Outcome& outcome = outcomes[i];
    verdicts[i] = {outcome.fitness, outcome.invalid, creatures[i]->BodyChanged()};
    if (outcome.valid() && rules_.search.niches > 1) {
      verdicts[i].niche = NicheOf(rules_.map, genomes[i]->body, outcome);
    }
  }
  return verdicts;
}

}  // namespace deme::evolution
