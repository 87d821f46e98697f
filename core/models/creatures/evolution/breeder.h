#pragma once

#include <optional>
#include <vector>

#include "core/models/creatures/trial/physics.h"
#include "core/models/creatures/voxel/genome.h"
#include "core/population/problem.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

// The purposes of a birth's random streams.
inline constexpr uint64_t kBodyStream = 1;
inline constexpr uint64_t kWeightsStream = 2;
inline constexpr uint64_t kCrossoverStream = 3;
inline constexpr uint64_t kLearningStream = 4;

// Makes genomes. Each depends on its birth and its parents alone.
class Breeder {
 public:
  // The physics has the body rules, and must outlive this.
  Breeder(const v1::Evolution& settings, const Physics& physics);

  voxel::Genome Founder(const population::Birth& birth) const;
  voxel::Genome Child(voxel::Genome parent, const population::Birth& birth) const;
  voxel::Genome Cross(const voxel::Genome& parent, const voxel::Genome& mate,
                      const population::Birth& birth) const;
  std::vector<float> RandomWeights(const population::Birth& birth) const;

 private:
  void DrawRandomBody(Random random, voxel::Genome& genome) const;
  void MutateBody(Random& random, voxel::Genome& genome) const;
  void ChangeCell(Random& random, voxel::Body& body) const;
  void ChangeCppn(Random& random, voxel::Genome& genome) const;

  const Physics& physics_;
  v1::Evolution::Mutation mutation_;
  bool evolve_body_;
  bool has_policy_;
  bool has_cppn_;
  uint32_t population_;
  // Empty, on the settings' grid.
  voxel::Body grid_;
  std::vector<voxel::Genome> start_from_;
  std::optional<voxel::Body> body_;
};

}  // namespace deme::evolution
