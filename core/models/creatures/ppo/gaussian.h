#pragma once

#include <span>
#include <vector>

#include "core/math/random.h"

namespace deme::ppo {

// Independent normal distributions around the actor's outputs, for those that drive a muscle.
class Gaussian {
 public:
  // The outputs must outlive this. All lists of floats have a number for each cell.
  Gaussian(std::span<const float> log_stds, std::span<const size_t> outputs);

  void Sample(const float* means, Random& random, float* actions) const;
  double LogProbability(const float* means, const float* actions) const;
  // Adds `weight` times the gradient of that.
  void AddGradient(const float* means, const float* actions, double weight, float* by_means,
                   float* by_log_stds) const;
  double entropy() const;

 private:
  std::span<const size_t> outputs_;
  // By muscle.
  std::vector<double> stds_;
  std::vector<double> precisions_;
  double log_normaliser_ = 0;
};

}  // namespace deme::ppo
