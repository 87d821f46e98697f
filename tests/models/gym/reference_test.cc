// Compares with episodes that were measured on Evolution Gym itself.

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numbers>
#include <set>

#include "core/models/creatures/gym/checks.h"
#include "core/models/creatures/gym/episode.h"

namespace deme::gym {
namespace {

using Numbers = std::vector<double>;

// Near 0, rounding decides an orientation's last hundredth, and whether it is 0 or 2 pi.
void ExpectNear(double value, double expected, bool is_angle, const std::string& what) {
  const double error = value - expected;
  EXPECT_NEAR(is_angle ? std::remainder(error, 2 * std::numbers::pi) : error, 0,
              is_angle ? 0.01 : 1e-6)
      << what;
}

// Of the built-in tasks, only Flipper, the Balancers and Catcher observe an orientation.
bool IsAngle(const Task& task, size_t index) {
  return (task.senses[0].kind == Sense::Kind::kOrientation && index == 0) ||
         (task.name == "Catcher-v0" && index == 6);
}

void ExpectAgreement(const nlohmann::json& measured, Episode& episode) {
  const Task& task = *FindTask(measured.at("task").get<std::string>());
  const std::string digits = measured.at("body");
  SCOPED_TRACE(std::string(task.name) + " " + digits);
  const Scene scene(task);
  const Grid body = Grid::FromDigits(digits);
  const Start start{.draws = measured.value("draws", std::vector<int>())};
  ASSERT_TRUE(CheckBody(scene, body).ok());
  ASSERT_TRUE(CheckDraws(task, start.draws).ok());

  episode.Reset(scene, body, start);
  const std::vector<Numbers> cycle = measured.at("cycle");
  const int steps = measured.at("steps");
  for (int step = 0; step < steps; ++step) episode.Step(cycle[step % cycle.size()]);

  EXPECT_EQ(episode.outcome().steps, steps);
  EXPECT_EQ(episode.outcome().ended(), measured.at("ended").get<bool>());
  ExpectNear(episode.outcome().score, measured.at("score"), task.name == "Flipper-v0", "score");
  const Numbers expected = measured.at("observation");
  Numbers observation(episode.observation_size());
  episode.Observe(observation);
  ASSERT_EQ(observation.size(), expected.size());
  for (size_t i = 0; i < expected.size(); ++i) {
    ExpectNear(observation[i], expected[i], IsAngle(task, i), "observation " + std::to_string(i));
  }
}

TEST(GymReference, EveryBuiltInTaskAgreesWithEvolutionGym) {
  const auto file = nlohmann::json::parse(std::ifstream("tests/models/gym/reference.json"));
  Episode episode;
  std::set<std::string> tasks;
  for (const auto& measured : file.at("cases")) {
    ExpectAgreement(measured, episode);
    tasks.insert(measured.at("task").get<std::string>());
  }
  EXPECT_EQ(tasks.size(), 15);
  EXPECT_EQ(std::ranges::count_if(Tasks(), &Task::built_in), 15);
}

}  // namespace
}  // namespace deme::gym
