#pragma once

#include <cstdint>

#include "core/math/random.h"
#include "core/models/creatures/evolution/rules.h"
#include "core/models/creatures/voxel/genome.h"

namespace deme::evolution {

// Names a creature within its run, and with that its random numbers.
struct Birth {
  uint32_t generation = 0;
  uint32_t island = 0;
  uint32_t index = 0;
};

// Makes one run's genomes. Each depends on its birth and its parent alone.
class Breeder {
 public:
  Breeder(const Rules& rules, RunSeed seed) : rules_(rules), seed_(seed) {}

  voxel::Genome Founder(const Birth& birth) const;
  voxel::Genome Child(const voxel::Genome& parent, const Birth& birth) const;
  // For an island's choice of parents.
  Random SelectionStream(uint32_t generation, uint32_t island) const;

  const Rules& rules() const { return rules_; }
  RunSeed seed() const { return seed_; }

 private:
  enum class Purpose : uint8_t { kSelection, kBody, kWeights };

  Random Stream(Purpose purpose, const Birth& birth) const;

  const Rules& rules_;
  RunSeed seed_;
};

}  // namespace deme::evolution
