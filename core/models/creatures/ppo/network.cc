#include "core/models/creatures/ppo/network.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/math/bulk_draws.h"

namespace deme::ppo {
namespace {

using Direction = std::vector<double>;

double Dot(const Direction& a, const Direction& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// Random unit vectors at right angles, by the Gram-Schmidt process.
std::vector<Direction> DrawOrthonormal(size_t count, size_t dimensions, Random& random) {
  std::vector<Direction> basis;
  while (basis.size() < count) {
    Direction next(dimensions);
    for (double& x : next) x = ZigguratNormal(random);
    for (const Direction& earlier : basis) {
      const double shared = Dot(next, earlier);
      for (size_t i = 0; i < dimensions; ++i) next[i] -= shared * earlier[i];
    }
    const double length = std::sqrt(Dot(next, next));
    for (double& x : next) x /= length;
    basis.push_back(std::move(next));
  }
  return basis;
}

}  // namespace

void DrawWeights(const NetworkShape& shape, std::span<const size_t> inputs,
                 std::span<const size_t> outputs, double output_gain, Random& random,
                 std::span<float> weights) {
  std::vector<size_t> hidden(shape.hidden_units);
  std::iota(hidden.begin(), hidden.end(), 0);
  std::ranges::fill(weights, 0);
  for (int layer = 0; layer < NetworkShape::kLayers; ++layer) {
    const bool is_last = layer == NetworkShape::kLayers - 1;
    const std::span<const size_t> rows = layer == 0 ? inputs : hidden;
    const std::span<const size_t> columns = is_last ? outputs : hidden;
    const double gain = is_last ? output_gain : std::numbers::sqrt2;
    const std::vector<Direction> basis = DrawOrthonormal(
        std::min(rows.size(), columns.size()), std::max(rows.size(), columns.size()), random);
    float* matrix = &weights[shape.weights_before(layer)];
    for (size_t i = 0; i < rows.size(); ++i) {
      for (size_t j = 0; j < columns.size(); ++j) {
        matrix[rows[i] * shape.outputs_of(layer) + columns[j]] =
            static_cast<float>(gain * (rows.size() < columns.size() ? basis[i][j] : basis[j][i]));
      }
    }
  }
}

std::span<const float> Network::Forward(std::span<const float> weights,
                                        std::span<const float> inputs) {
  weights_ = weights;
  inputs_ = inputs;
  samples_ = inputs.size() / shape_.inputs;
  for (int layer = 0; layer < NetworkShape::kLayers; ++layer) {
    const size_t from = shape_.inputs_of(layer);
    const size_t to = shape_.outputs_of(layer);
    const float* matrix = &weights[shape_.weights_before(layer)];
    outputs_[layer].resize(samples_ * to);
    kernels_.multiply({samples_, BusyInputsOf(layer), to, InputsOf(layer), from, 1, matrix,
                       matrix + from * to, outputs_[layer].data()});
    if (layer < NetworkShape::kLayers - 1) kernels_.tanh(outputs_[layer]);
  }
  return outputs_.back();
}

void Network::Backward(std::span<const float> by_outputs, std::span<float> by_weights) {
  constexpr float kOne = 1;
  for (int layer = NetworkShape::kLayers - 1;; --layer) {
    const size_t from = shape_.inputs_of(layer);
    const size_t to = shape_.outputs_of(layer);
    float* by_matrix = &by_weights[shape_.weights_before(layer)];
    kernels_.multiply({BusyInputsOf(layer), samples_, to, InputsOf(layer), 1, from,
                       by_outputs.data(), nullptr, by_matrix});
    // A bias is the weight of an input that is always 1.
    kernels_.multiply(
        {1, samples_, to, &kOne, 0, 0, by_outputs.data(), nullptr, by_matrix + from * to});
    if (layer == 0) return;

    const float* matrix = &weights_[shape_.weights_before(layer)];
    transposed_.resize(from * to);
    for (size_t i = 0; i < from; ++i) {
      for (size_t j = 0; j < to; ++j) transposed_[j * from + i] = matrix[i * to + j];
    }
    by_inputs_[layer].resize(samples_ * from);
    kernels_.multiply({samples_, to, from, by_outputs.data(), to, 1, transposed_.data(), nullptr,
                       by_inputs_[layer].data()});
    kernels_.back_through_tanh(outputs_[layer - 1], by_inputs_[layer]);
    by_outputs = by_inputs_[layer];
  }
}

}  // namespace deme::ppo
