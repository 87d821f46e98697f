#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/models/creatures/ppo/kernels.h"

namespace deme::ppo {
namespace plain {
namespace {

void Multiply(const Product& product) {
  for (size_t row = 0; row < product.rows; ++row) {
    for (size_t column = 0; column < product.columns; ++column) {
      float sum = product.biases == nullptr ? 0 : product.biases[column];
      for (size_t term = 0; term < product.terms; ++term) {
        sum += product.left[row * product.row_stride + term * product.term_stride] *
               product.right[term * product.columns + column];
      }
      product.result[row * product.columns + column] = sum;
    }
  }
}

float Polynomial(const std::array<float, 4>& factors, float x) {
  return ((factors[0] * x + factors[1]) * x + factors[2]) * x + factors[3];
}

void Tanh(std::span<float> values) {
  for (float& value : values) {
    const float half = 0.5F * std::clamp(value, -kTanhSaturation, kTanhSaturation);
    const float p = half * Polynomial(kTanhNumerator, half * half);
    const float q = Polynomial(kTanhDenominator, half * half);
    value = (p + p) * q / (p * p + q * q);
  }
}

void BackThroughTanh(std::span<const float> outputs, std::span<float> gradients) {
  for (size_t i = 0; i < outputs.size(); ++i) gradients[i] *= 1 - outputs[i] * outputs[i];
}

float SumOfSquares(std::span<const float> values) {
  std::array<float, kPartialSums> sums{};
  for (size_t i = 0; i < values.size(); ++i) sums[i % kPartialSums] += values[i] * values[i];
  return std::accumulate(sums.begin(), sums.end(), 0.0F);
}

float Blend(float moment, float latest, float beta) {
  const float blend = beta * moment + (1 - beta) * latest;
  return std::abs(blend) < AdamStep::kNegligible ? 0 : blend;
}

void Adam(const AdamStep& step) {
  for (size_t i = 0; i < step.parameters.size(); ++i) {
    const float gradient = step.gradient_scale * step.gradient[i];
    const float first = Blend(step.first_moments[i], gradient, AdamStep::kBeta1);
    const float second = Blend(step.second_moments[i], gradient * gradient, AdamStep::kBeta2);
    step.first_moments[i] = first;
    step.second_moments[i] = second;
    step.parameters[i] -=
        step.step_size * first / (std::sqrt(second) * step.root_correction + AdamStep::kEpsilon);
  }
}

}  // namespace
}  // namespace plain

Kernels PlainKernels() {
  return {plain::Multiply, plain::Tanh, plain::BackThroughTanh, plain::SumOfSquares, plain::Adam};
}

}  // namespace deme::ppo
