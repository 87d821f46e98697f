// Highway compiles this file once for each instruction set. Lanes are different results, and each
// does the plain kernel's operations in the plain kernel's order.

#include <algorithm>
#include <numeric>

#include "core/models/creatures/ppo/kernels.h"
#include "core/models/creatures/voxel/simd/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/models/creatures/ppo/tuned_kernels.cc"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace deme::ppo::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Widest = hn::CappedTag<float, kPartialSums>;
using Narrow = hn::CappedTag<float, 4>;
using Single = hn::CappedTag<float, 1>;
constexpr size_t kLanes = hn::MaxLanes(Widest());

// Calls `work(tag, index)` for whole vectors, and then for each number that is left.
template <typename Work>
HWY_INLINE void ForEachVector(size_t count, Work work) {
  size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) work(Widest(), i);
  for (; i < count; ++i) work(Single(), i);
}

// Works out `Rows` rows by two vectors in registers. A tile that would pass the result's edge
// repeats rows and columns instead, which gives the same numbers twice.
template <size_t Rows, typename Tag>
HWY_INLINE void MultiplyTile(Tag d, const Product& product, size_t first_row, size_t first_column) {
  const size_t last = product.columns - hn::Lanes(d);
  const size_t columns[2] = {std::min(first_column, last),
                             std::min(first_column + hn::Lanes(d), last)};
  size_t rows[Rows];
  hn::Vec<Tag> sums[Rows][2];
#pragma GCC unroll 4
  for (size_t i = 0; i < Rows; ++i) {
    rows[i] = std::min(first_row + i, product.rows - 1);
    sums[i][0] = product.biases ? hn::LoadU(d, product.biases + columns[0]) : hn::Zero(d);
    sums[i][1] = product.biases ? hn::LoadU(d, product.biases + columns[1]) : hn::Zero(d);
  }
  for (size_t term = 0; term < product.terms; ++term) {
    const float* right = product.right + term * product.columns;
    const float* left = product.left + term * product.term_stride;
    const auto first = hn::LoadU(d, right + columns[0]);
    const auto second = hn::LoadU(d, right + columns[1]);
#pragma GCC unroll 4
    for (size_t i = 0; i < Rows; ++i) {
      const auto factor = hn::Set(d, left[rows[i] * product.row_stride]);
      sums[i][0] = sums[i][0] + factor * first;
      sums[i][1] = sums[i][1] + factor * second;
    }
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < Rows; ++i) {
    hn::StoreU(sums[i][0], d, product.result + rows[i] * product.columns + columns[0]);
    hn::StoreU(sums[i][1], d, product.result + rows[i] * product.columns + columns[1]);
  }
}

template <typename Tag>
void MultiplyIn(Tag d, const Product& product) {
  for (size_t column = 0; column < product.columns; column += 2 * hn::Lanes(d)) {
    if (product.rows == 1) {
      MultiplyTile<1>(d, product, 0, column);
      continue;
    }
    for (size_t row = 0; row < product.rows; row += 4) MultiplyTile<4>(d, product, row, column);
  }
}

void Multiply(const Product& product) {
  if (product.columns >= kLanes) return MultiplyIn(Widest(), product);
  if (product.columns >= hn::Lanes(Narrow())) return MultiplyIn(Narrow(), product);
  MultiplyIn(Single(), product);
}

template <typename Tag>
HWY_INLINE auto Polynomial(Tag d, const std::array<float, 4>& factors, hn::Vec<Tag> x) {
  return ((hn::Set(d, factors[0]) * x + hn::Set(d, factors[1])) * x + hn::Set(d, factors[2])) * x +
         hn::Set(d, factors[3]);
}

void Tanh(std::span<float> values) {
  ForEachVector(values.size(), [values](auto d, size_t i) HWY_ATTR {
    const auto limit = hn::Set(d, kTanhSaturation);
    const auto half = hn::Set(d, 0.5F) * hn::Clamp(hn::LoadU(d, &values[i]), hn::Neg(limit), limit);
    const auto p = half * Polynomial(d, kTanhNumerator, half * half);
    const auto q = Polynomial(d, kTanhDenominator, half * half);
    hn::StoreU((p + p) * q / (p * p + q * q), d, &values[i]);
  });
}

void BackThroughTanh(std::span<const float> outputs, std::span<float> gradients) {
  ForEachVector(outputs.size(), [outputs, gradients](auto d, size_t i) HWY_ATTR {
    const auto output = hn::LoadU(d, &outputs[i]);
    hn::StoreU(hn::LoadU(d, &gradients[i]) * (hn::Set(d, 1) - output * output), d, &gradients[i]);
  });
}

float SumOfSquares(std::span<const float> values) {
  std::array<float, kPartialSums> sums{};
  ForEachVector(values.size(), [values, &sums](auto d, size_t i) HWY_ATTR {
    const auto value = hn::LoadU(d, &values[i]);
    float* sum = &sums[i % kPartialSums];
    hn::StoreU(hn::LoadU(d, sum) + value * value, d, sum);
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0F);
}

template <typename Tag>
HWY_INLINE auto Blend(Tag d, float* moments, hn::Vec<Tag> latest, float beta) {
  const auto blend = hn::Set(d, beta) * hn::LoadU(d, moments) + hn::Set(d, 1 - beta) * latest;
  const auto kept = hn::IfThenZeroElse(hn::Abs(blend) < hn::Set(d, AdamStep::kNegligible), blend);
  hn::StoreU(kept, d, moments);
  return kept;
}

void Adam(const AdamStep& step) {
  ForEachVector(step.parameters.size(), [step](auto d, size_t i) HWY_ATTR {
    const auto gradient = hn::Set(d, step.gradient_scale) * hn::LoadU(d, &step.gradient[i]);
    const auto first = Blend(d, &step.first_moments[i], gradient, AdamStep::kBeta1);
    const auto second = Blend(d, &step.second_moments[i], gradient * gradient, AdamStep::kBeta2);
    const auto spread =
        hn::Sqrt(second) * hn::Set(d, step.root_correction) + hn::Set(d, AdamStep::kEpsilon);
    const auto change = hn::Set(d, step.step_size) * first / spread;
    hn::StoreU(hn::LoadU(d, &step.parameters[i]) - change, d, &step.parameters[i]);
  });
}

Kernels TargetKernels() { return {Multiply, Tanh, BackThroughTanh, SumOfSquares, Adam}; }

}  // namespace deme::ppo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace deme::ppo {

HWY_EXPORT(TargetKernels);

Kernels TunedKernels() { return HWY_DYNAMIC_DISPATCH(TargetKernels)(); }

}  // namespace deme::ppo
#endif
