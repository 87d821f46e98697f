#pragma once

#include <optional>

#include "core/models/creatures/evolution/physics.h"
#include "core/models/creatures/voxel/genome.h"
#include "core/population/problem.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

// Makes genomes. Each depends on its birth and its parent alone.
class Breeder {
 public:
  // The physics has the body rules, and must outlive this.
  Breeder(const v1::Evolution& settings, const Physics& physics);

  voxel::Genome Founder(const population::Birth& birth) const;
  voxel::Genome Child(voxel::Genome parent, const population::Birth& birth) const;

 private:
  voxel::Body RandomBody(Random random) const;
  void MutateBody(Random random, voxel::Body& body) const;

  const Physics& physics_;
  v1::Evolution::Mutation mutation_;
  bool evolve_body_;
  int weights_;
  // Empty, on the settings' grid.
  voxel::Body grid_;
  std::optional<voxel::Genome> start_from_;
  std::optional<voxel::Body> body_;
};

}  // namespace deme::evolution
