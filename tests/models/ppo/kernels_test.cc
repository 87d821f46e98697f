#include "core/models/creatures/ppo/kernels.h"

#include <gtest/gtest.h>

#include <cmath>

#include "core/math/course_hash.h"
#include "core/models/creatures/ppo/network.h"
#include "tests/models/ppo/samples.h"

namespace deme::ppo {
namespace {

// Runs every kernel on sizes around those of vectors and tiles.
CourseHash HashOfRandomCalls(const Kernels& kernels) {
  CourseHash hash;
  Random random({}, 0);
  for (size_t columns = 1; columns <= 70; ++columns) {
    const size_t rows = 1 + random.Below(9);
    const size_t terms = 1 + random.Below(20);
    const bool transposed = random.Chance(0.5);
    const std::vector<float> left = NormalFloats(rows * terms, 1, random);
    const std::vector<float> right = NormalFloats((terms + 1) * columns, 2, random);
    std::vector<float> result(rows * columns);
    kernels.multiply({rows, terms, columns, left.data(), transposed ? 1 : terms,
                      transposed ? rows : 1, right.data(),
                      random.Chance(0.5) ? &right[terms * columns] : nullptr, result.data()});
    hash.Add(result);
    hash.Add(std::array{kernels.sum_of_squares(result)});
    kernels.tanh(result);
    hash.Add(result);

    // The smallest have squares that are denormal or negligible.
    std::vector<float> gradient = NormalFloats(result.size(), columns % 3 ? 1 : 1e-16, random);
    kernels.back_through_tanh(result, gradient);
    std::vector<float> first(result.size());
    std::vector<float> second(result.size());
    for (int step = 0; step < 2; ++step) {
      kernels.adam({0.7F, 0.01F, 3, gradient, first, second, result});
    }
    for (const std::vector<float>& numbers : {gradient, first, second, result}) hash.Add(numbers);
  }
  return hash;
}

TEST(PpoKernels, TunedOnesGiveThePlainOnesBitsOnEveryTarget) {
  const CourseHash plain = HashOfRandomCalls(PlainKernels());
  OnEveryTarget([&] { EXPECT_EQ(HashOfRandomCalls(TunedKernels()), plain); });
}

TEST(PpoKernels, TanhIsTheLibrarysToAFloatsPrecision) {
  std::vector<float> inputs = {1e-20F, -1e30F, 1e30F};
  for (int i = -12000; i <= 12000; ++i) inputs.push_back(static_cast<float>(i) / 1000);
  std::vector<float> outputs = inputs;
  PlainKernels().tanh(outputs);
  for (size_t i = 0; i < inputs.size(); ++i) {
    ASSERT_NEAR(outputs[i], std::tanh(double{inputs[i]}), 3e-7) << inputs[i];
  }
}

TEST(PpoKernels, MomentsOfAnUnusedWeightNeverBecomeDenormal) {
  std::array<float, 1> gradient = {0};
  std::array<float, 1> first = {1};
  std::array<float, 1> second = {1};
  std::array<float, 1> weight = {0};
  for (int step = 0; step < 1000; ++step) {
    PlainKernels().adam({1, 0.001F, 1, gradient, first, second, weight});
    ASSERT_NE(std::fpclassify(first[0]), FP_SUBNORMAL);
  }
  EXPECT_EQ(first[0], 0);
}

TEST(PpoNetwork, StartsOrthogonalAndDeafToInputsThatTheBodyLacks) {
  const NetworkShape shape = {.inputs = 5, .hidden_units = 8, .outputs = 3};
  std::vector<float> weights(shape.weights());
  Random random({}, 0);
  DrawWeights(shape, std::array<size_t, 3>{0, 1, 4}, std::array<size_t, 1>{2}, 1, random, weights);
  for (size_t a = 0; a < shape.inputs; ++a) {
    for (size_t b = 0; b < shape.inputs; ++b) {
      double product = 0;
      for (size_t unit = 0; unit < 8; ++unit)
        product += weights[a * 8 + unit] * weights[b * 8 + unit];
      EXPECT_NEAR(product, a == b && a != 2 && a != 3 ? 2 : 0, 1e-6);
    }
  }
  Network network(shape, PlainKernels());
  const std::span<const float> outputs = network.Forward(weights, NormalFloats(5, 1, random));
  EXPECT_EQ(outputs[0], 0);
  EXPECT_NE(outputs[2], 0);
}

}  // namespace
}  // namespace deme::ppo
