#pragma once

// The two brains that sense, for `Brain::Make`, and what they share.

#include <cmath>
#include <memory>
#include <span>

#include "core/math/elementary.h"
#include "core/models/creatures/brains/brain.h"

namespace deme::brains {

// The weights of each hidden unit.
int CentralUnitWeights(const Layout& layout);
int ModularUnitWeights(const Layout& layout);

std::unique_ptr<Brain> MakeCentral(const Layout& layout, const voxel::Genome& genome,
                                   const gym::Episode& episode, const voxel::Noise& noise);
std::unique_ptr<Brain> MakeModular(const Layout& layout, const voxel::Genome& genome,
                                   const gym::Episode& episode, const voxel::Noise& noise);

// Reads weights in their order.
class WeightReader {
 public:
  explicit WeightReader(const float* first) : next_(first) {}

  double Next() { return *next_++; }
  // Over the root of their number, so that one mutation suits layers of every size.
  double Weigh(std::span<const double> inputs) {
    double sum = 0;
    for (const double input : inputs) sum += Next() * input;
    return inputs.empty() ? 0 : sum / std::sqrt(static_cast<double>(inputs.size()));
  }
  double Weigh(SineCosine clock) {
    const double of_sine = Next() * clock.sine;
    return of_sine + Next() * clock.cosine;
  }
  void Skip(size_t weights) { next_ += weights; }

 private:
  const float* next_;
};

}  // namespace deme::brains
