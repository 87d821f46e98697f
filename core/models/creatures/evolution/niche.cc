#include "core/models/creatures/evolution/niche.h"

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
               const TrialResult& outcome) {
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

}  // namespace

uint32_t NicheOf(const MapElites& map, const voxel::Body& body, const TrialResult& outcome) {
  const auto bin = [&](MapElites::Descriptor descriptor) {
    const Share share = Describe(descriptor, body, outcome);
    return static_cast<uint32_t>(
        std::clamp(share.part * map.bins() / share.whole, 0.0, map.bins() - 1.0));
  };
  return bin(map.y()) * map.bins() + bin(map.x());
}

}  // namespace deme::evolution
