#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/models/creatures/trial/physics.h"
#include "core/search/real_search.h"

namespace deme::evolution {

// CMA-ES around a creature, over the weights that move its body.
class Strategy {
 public:
  struct Options {
    double step_size = 0;
    // 0 stands for the usual one.
    uint32_t population = 0;
    // Each cell then has a number for each material too, and is made of that with the highest.
    bool searches_body = false;
    double parent_share = 0.5;
  };

  // The physics must outlive this.
  Strategy(voxel::Genome start, const Physics& physics, const Options& options);

  // A generation, whole or one genome at a time. Asking and telling alternate.
  std::vector<voxel::Genome> Ask(Random& random);
  void Ask(Random& random, const std::function<void(voxel::Genome)>& take);
  // Takes a fitness for each, in order, which is NaN after an invalid trial.
  void Tell(std::span<const double> fitness);

  std::string State() const { return search_->State(); }
  bool Restore(std::string_view state) { return search_->Restore(state); }

 private:
  voxel::Body BodyAt(std::span<const double> votes) const;

  voxel::Genome start_;
  const Physics& physics_;
  // Indexes of weights.
  std::vector<size_t> searched_;
  std::unique_ptr<search::RealSearch> search_;
};

}  // namespace deme::evolution
