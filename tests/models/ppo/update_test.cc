#include "core/models/creatures/ppo/update.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "core/models/creatures/ppo/gaussian.h"
#include "tests/models/ppo/samples.h"

namespace deme::ppo {
namespace {

TEST(PpoAdvantages, AreTheWeightedSumsOfLaterErrorsInTheSameEpisode) {
  const Settings settings = {.n_envs = 3, .gamma = 0.9, .gae_lambda = 0.8};
  Random random({}, 0);
  std::vector<Decision> decisions(60);
  for (Decision& decision : decisions) {
    const std::vector<float> numbers = NormalFloats(3, 1, random);
    decision = {.value = numbers[0], .reward = numbers[1], .next_value = numbers[2]};
    if (random.Chance(0.3)) decision.sequel = static_cast<Sequel>(1 + random.Below(2));
  }
  EstimateAdvantages(settings, decisions);
  for (size_t first = 0; first < decisions.size(); ++first) {
    double sum = 0;
    for (size_t k = 0; first + 3 * k < decisions.size(); ++k) {
      const Decision& later = decisions[first + 3 * k];
      const double bootstrap = later.sequel == Sequel::kTerminated ? 0 : 0.9 * later.next_value;
      sum += std::pow(0.9 * 0.8, k) * (later.reward + bootstrap - later.value);
      if (later.sequel != Sequel::kGoesOn) break;
    }
    EXPECT_NEAR(decisions[first].advantage, sum, 1e-12);
    EXPECT_NEAR(decisions[first].value_target, sum + decisions[first].value, 1e-12);
  }
}

TEST(PpoGaussian, HasTheNormalDensityAndEntropy) {
  const std::array<float, 2> log_stds = {9, std::log(0.5F)};
  const std::array<size_t, 1> outputs = {1};
  const Gaussian gaussian(log_stds, outputs);
  const std::array<float, 2> means = {0, 1};
  std::array<float, 2> actions = {7, 2};
  EXPECT_NEAR(std::exp(gaussian.LogProbability(means.data(), actions.data())),
              std::exp(-2.0) / (0.5 * std::sqrt(2 * std::numbers::pi)), 1e-7);

  Random random({}, 0);
  Moments drawn;
  Moments surprise;
  for (int i = 0; i < 20000; ++i) {
    gaussian.Sample(means.data(), random, actions.data());
    drawn.Add(actions[1]);
    surprise.Add(-gaussian.LogProbability(means.data(), actions.data()));
  }
  EXPECT_NEAR(drawn.mean, 1, 0.015);
  EXPECT_NEAR(drawn.variance, 0.25, 0.01);
  EXPECT_NEAR(surprise.mean, gaussian.entropy(), 0.02);
}

// Random networks, and decisions that an older agent might have made.
struct Lesson {
  static constexpr Layout kLayout = {.width = 3, .height = 1, .senses = 2, .hidden_units = 5};
  static constexpr size_t kDecisions = 24;

  Lesson() {
    Random random({}, 1);
    agent.parameters = NormalFloats(agent.parameters.size(), 0.3, random);
    rollout.inputs = NormalFloats(kDecisions * kLayout.inputs(), 1, random);
    rollout.actions = NormalFloats(kDecisions * kLayout.cells(), 1, random);
    Network actor(kLayout.actor(), PlainKernels());
    Network critic(kLayout.critic(), PlainKernels());
    const std::span<const float> means = actor.Forward(agent.parts().actor, rollout.inputs);
    const std::span<const float> values = critic.Forward(agent.parts().critic, rollout.inputs);
    const Gaussian gaussian(agent.parts().log_stds, outputs);
    // Within the clips and beyond each side, and never so near one that a difference crosses it.
    constexpr std::array kShifts = {-0.5, -0.05, 0.05, 0.5};
    for (size_t i = 0; i < kDecisions; ++i) {
      rollout.decisions.push_back(
          {.log_probability =
               gaussian.LogProbability(&means[3 * i], &rollout.actions[3 * i]) + kShifts[i % 4],
           .value = static_cast<float>(values[i] + kShifts[i / 4 % 4]),
           .advantage = random.Normal(),
           .value_target = values[i] + (random.Chance(0.5) ? 1 : -1)});
      all.push_back(i);
    }
  }

  std::vector<size_t> outputs = {0, 2};
  Agent agent{kLayout};
  Rollout rollout;
  std::vector<size_t> all;
};

TEST(PpoLoss, GradientAgreesWithFiniteDifferences) {
  for (const double clip_range_vf : {0.0, 0.2}) {
    Lesson lesson;
    Updater updater({.clip_range = 0.2, .clip_range_vf = clip_range_vf, .ent_coef = 0.05},
                    Lesson::kLayout, lesson.outputs, TunedKernels());
    const auto loss = [&] { return updater.Loss(lesson.rollout, lesson.all, lesson.agent); };
    EXPECT_NEAR(loss().clip_fraction, 0.5, 1e-12);
    const std::vector<float> gradient = updater.gradient();
    for (size_t i = 0; i < gradient.size(); ++i) {
      constexpr float kChange = 0.002F;
      float& parameter = lesson.agent.parameters[i];
      const float original = parameter;
      parameter = original + kChange;
      const double above = loss().loss;
      parameter = original - kChange;
      const double below = loss().loss;
      parameter = original;
      ASSERT_NEAR(gradient[i], (above - below) / (2 * kChange), 5e-5) << "parameter " << i;
    }
    EXPECT_GT(std::ranges::count_if(gradient, [](float slope) { return std::abs(slope) > 2e-3; }),
              gradient.size() / 2);
  }
}

TEST(PpoUpdate, AdamsFirstStepMovesEachWeightDownhillByTheLearningRate) {
  Lesson lesson;
  Updater updater({.n_envs = 2, .n_epochs = 1, .batch_size = 100, .max_grad_norm = 100},
                  Lesson::kLayout, lesson.outputs, TunedKernels());
  const std::vector<float> before = lesson.agent.parameters;
  Random random({}, 0);
  Watch never;
  ASSERT_TRUE(updater.Update(lesson.rollout, 0.01, random, lesson.agent, never));
  for (size_t i = 0; i < before.size(); ++i) {
    const double slope = updater.gradient()[i];
    EXPECT_NEAR(before[i] - lesson.agent.parameters[i], 0.01 * slope / (std::abs(slope) + 1e-5),
                1e-6);
  }
}

TEST(PpoUpdate, ClipsTheGradientsNorm) {
  Lesson lesson;
  Updater updater({.n_envs = 2, .n_epochs = 1, .batch_size = 100, .max_grad_norm = 0.01},
                  Lesson::kLayout, lesson.outputs, TunedKernels());
  Random random({}, 0);
  Watch never;
  ASSERT_TRUE(updater.Update(lesson.rollout, 0.01, random, lesson.agent, never));
  const std::vector<float>& first = lesson.agent.first_moments;
  EXPECT_NEAR(std::sqrt(std::inner_product(first.begin(), first.end(), first.begin(), 0.0)),
              0.1 * 0.01, 1e-7);
}

}  // namespace
}  // namespace deme::ppo
