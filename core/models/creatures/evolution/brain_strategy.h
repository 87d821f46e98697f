#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/models/creatures/evolution/genome_bytes.h"
#include "core/models/creatures/evolution/physics.h"
#include "core/search/real_search.h"

namespace deme::evolution {

// CMA-ES over those of a brain's weights that move its body. It starts around the genome's own.
class BrainStrategy {
 public:
  // A population of 0 stands for the usual one.
  BrainStrategy(voxel::Genome start, const Physics& physics, double step_size,
                uint32_t population = 0);

  // A generation. These two alternate.
  std::vector<voxel::Genome> Ask(Random& random);
  // Takes a fitness for each, in order, which is NaN after an invalid trial.
  void Tell(std::span<const double> fitness);

  std::string State() const { return search_->State(); }
  bool Restore(std::string_view state) { return search_->Restore(state); }

 private:
  voxel::Genome start_;
  // Indexes of weights.
  std::vector<size_t> searched_;
  std::unique_ptr<search::RealSearch> search_;
};

// The algorithm `cma_es`. Its first generation are founders, and it then trains the brain of the
// best of them. The physics must outlive it.
std::unique_ptr<search::Search> MakeBrainSearch(const search::Settings& settings, double step_size,
                                                const GenomeFormat& format, const Physics& physics,
                                                std::vector<search::Member> members);

}  // namespace deme::evolution
