#pragma once

// The arithmetic on which a training spends its time. It is in 32-bit floats, without fused
// multiply-add, and each result adds its terms in one fixed order.

#include <array>
#include <cstddef>
#include <span>

#include "core/models/creatures/gym/episode.h"

namespace deme::ppo {

// result = left × right, plus `biases` in every row. `right` and `result` lie row by row.
struct Product {
  size_t rows;
  size_t terms;
  size_t columns;
  // Its element (row, term) is at row * row_stride + term * term_stride.
  const float* left;
  size_t row_stride;
  size_t term_stride;
  const float* right;
  // Null for none.
  const float* biases;
  float* result;
};

// One step of Adam (Kingma and Ba, 2015).
struct AdamStep {
  static constexpr float kBeta1 = 0.9F;
  static constexpr float kBeta2 = 0.999F;
  static constexpr float kEpsilon = 1e-5F;
  // Smaller moments become 0. They would otherwise decay into denormals, which are slow.
  static constexpr float kNegligible = 1e-30F;

  // Multiplies the gradient first.
  float gradient_scale;
  // The learning rate over 1 - beta1^t.
  float step_size;
  // 1 over the root of 1 - beta2^t.
  float root_correction;
  std::span<const float> gradient;
  std::span<float> first_moments;
  std::span<float> second_moments;
  std::span<float> parameters;
};

// With h = x / 2, tanh(h) is close to p / q, where p / h and q are these polynomials in h * h,
// highest power first. Then tanh(x) = 2 p q / (p * p + q * q), to within 3e-7.
inline constexpr std::array<float, 4> kTanhNumerator = {1, 378, 17325, 135135};
inline constexpr std::array<float, 4> kTanhDenominator = {28, 3150, 62370, 135135};
inline constexpr float kTanhSaturation = 9;

// A sum of squares is taken as this many sums, of every 16th number, which are then added in order.
inline constexpr size_t kPartialSums = 16;

struct Kernels {
  void (*multiply)(const Product& product);
  void (*tanh)(std::span<float> values);
  // Turns gradients by tanh's outputs into gradients by its inputs.
  void (*back_through_tanh)(std::span<const float> outputs, std::span<float> gradients);
  float (*sum_of_squares)(std::span<const float> values);
  void (*adam)(const AdamStep& step);
};

// Written to be read. They define every bit of a result.
Kernels PlainKernels();

// The same bits, with the best instruction set that this machine has.
Kernels TunedKernels();

inline Kernels KernelsOf(gym::Engine engine) {
  return engine == gym::Engine::kPlain ? PlainKernels() : TunedKernels();
}

}  // namespace deme::ppo
