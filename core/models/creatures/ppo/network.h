#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/math/random.h"
#include "core/models/creatures/ppo/kernels.h"

namespace deme::ppo {

// Far above what training reaches, and far below what could overflow.
inline constexpr float kLargestWeight = 1e6F;

// Two hidden layers of tanh units, and linear outputs. The weights lie layer by layer. Each layer
// has a row for each of its inputs, with a weight for each of its outputs, and then a row of
// biases.
struct NetworkShape {
  static constexpr int kLayers = 3;

  size_t inputs;
  size_t hidden_units;
  size_t outputs;

  size_t inputs_of(int layer) const { return layer == 0 ? inputs : hidden_units; }
  size_t outputs_of(int layer) const { return layer == kLayers - 1 ? outputs : hidden_units; }
  size_t weights_before(int layer) const {
    size_t count = 0;
    for (int i = 0; i < layer; ++i) count += (inputs_of(i) + 1) * outputs_of(i);
    return count;
  }
  size_t weights() const { return weights_before(kLayers); }
};

// Draws orthogonal weights (Saxe et al., 2014) for the listed inputs and outputs. The biases and
// all other weights are 0, so that an input or output which a later body gains starts with no
// effect.
void DrawWeights(const NetworkShape& shape, std::span<const size_t> inputs,
                 std::span<const size_t> outputs, double output_gain, Random& random,
                 std::span<float> weights);

// Runs networks of one shape on batches, which have a row for each sample.
class Network {
 public:
  // The last `idle_inputs` are always 0. They take no time, and their gradient is left as it is.
  Network(const NetworkShape& shape, const Kernels& kernels, size_t idle_inputs = 0)
      : shape_(shape), kernels_(kernels), idle_inputs_(idle_inputs) {}

  // The outputs last until the next call.
  std::span<const float> Forward(std::span<const float> weights, std::span<const float> inputs);

  // From a loss's gradient by the outputs of the last `Forward`, gives that by its weights. Its
  // weights and inputs must still be there.
  void Backward(std::span<const float> by_outputs, std::span<float> by_weights);

 private:
  const float* InputsOf(int layer) const {
    return layer == 0 ? inputs_.data() : outputs_[layer - 1].data();
  }
  size_t BusyInputsOf(int layer) const {
    return shape_.inputs_of(layer) - (layer == 0 ? idle_inputs_ : 0);
  }

  NetworkShape shape_;
  Kernels kernels_;
  size_t idle_inputs_;
  std::span<const float> weights_;
  std::span<const float> inputs_;
  size_t samples_ = 0;
  // By layer.
  std::array<std::vector<float>, NetworkShape::kLayers> outputs_;
  std::array<std::vector<float>, NetworkShape::kLayers> by_inputs_;
  std::vector<float> transposed_;
};

}  // namespace deme::ppo
