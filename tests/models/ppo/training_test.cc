#include "core/models/creatures/ppo/training.h"

#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>
#include <map>

#include "core/models/creatures/ppo/policy.h"
#include "core/models/creatures/ppo/pool.h"
#include "tests/models/ppo/golden.h"
#include "tests/models/ppo/samples.h"

namespace deme::ppo {
namespace {

constexpr Settings kSmall = {
    .hidden_units = 16, .n_envs = 3, .n_steps = 10, .batch_size = 16, .patience = 30};

const gym::Scene& SceneNamed(const std::string& task) {
  static std::map<std::string, gym::Scene> scenes;
  return scenes.try_emplace(task, *gym::FindTask(task)).first->second;
}

Course CourseOf(const std::string& task, std::string_view body, const Settings& settings = kSmall) {
  return {settings, &SceneNamed(task), gym::Grid::FromDigits(body), {3, 4}};
}

Report TrainUntil(Training& training, int64_t steps) {
  Watch never;
  return training.Train(steps, never).value();
}

double ScoreOf(const Training& training, const Course& course) {
  gym::Episode episode;
  episode.Reset(*course.scene, course.body);
  const std::vector<float> policy = training.PolicyNumbers();
  const Layout& layout = training.agent().layout;
  Pilot pilot(layout, Policy::In(layout, policy), course.scene->task(), episode);
  std::vector<double> actions(episode.muscles());
  while (!episode.outcome().over()) {
    pilot.Act(actions);
    episode.Step(actions);
  }
  return episode.outcome().score;
}

TEST(PpoTraining, GoldenHashesHoldOnEveryTarget) {
  for (const GoldenTraining& golden : GoldenTrainings()) {
    SCOPED_TRACE(golden.name);
    EXPECT_EQ(ComputeHash(golden, gym::Engine::kPlain), golden.hash);
    OnEveryTarget([&] { EXPECT_EQ(ComputeHash(golden, gym::Engine::kTuned), golden.hash); });
  }
}

TEST(PpoTraining, IgnoresTheThreadsRoundingMode) {
  const GoldenTraining golden = GoldenTrainings().back();
  std::fesetround(FE_UPWARD);
  const std::string hash = ComputeHash(golden, gym::Engine::kTuned);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(hash, golden.hash);
}

TEST(PpoTraining, LearnsToWalkAndAChildWithAnotherBodyWalksAtOnce) {
  // These learn sooner than the defaults, which are for millions of steps.
  constexpr Settings kBrisk = {.action_repeat = 4,
                               .n_envs = 8,
                               .n_steps = 64,
                               .batch_size = 128,
                               .learning_rate = 1e-3,
                               .gamma = 0.98,
                               .gae_lambda = 0.9,
                               .ent_coef = 0.005};
  const Course course = CourseOf("Walker-v0", "333|333|303", kBrisk);
  Training parent(course);
  EXPECT_LT(ScoreOf(parent, course), 0.2);
  const Report report = TrainUntil(parent, 60000);
  EXPECT_GT(ScoreOf(parent, course), 3);
  EXPECT_GT(report.diagnostics.kl, 0);
  EXPECT_GT(report.diagnostics.clip_fraction, 0);
  EXPECT_GT(TrainUntil(parent, 70000).diagnostics.explained_variance, 0.2);

  // Its points and muscles all have other numbers than its parent's.
  const Course other = CourseOf("Walker-v0", "033|333|303", kBrisk);
  Training child(other);
  ASSERT_TRUE(child.Inherit(parent.Bequest()));
  EXPECT_GT(ScoreOf(child, other), 1.5);

  Training adopter(course);
  adopter.Adopt(parent.PolicyNumbers());
  EXPECT_EQ(adopter.PolicyNumbers(), parent.PolicyNumbers());
}

TEST(PpoTraining, ResumesAfterEveryUpdateWithTheSameBits) {
  // The second draws its goals, and the third has a load.
  for (const char* task : {"Flipper-v0", "BidirectionalWalker-v0", "Catcher-v0"}) {
    Course course = CourseOf(task, "34|43");
    course.settings.anneal_steps = 5000;
    Training whole(course);
    EXPECT_GT(TrainUntil(whole, 1500).episodes, 0);

    std::string state = Training(course).Save();
    for (int64_t steps = 0; steps < 1500;) {
      Training part(course);
      ASSERT_TRUE(part.Resume(state));
      TrainUntil(part, steps + 1);
      steps = part.steps();
      state = part.Save();
    }
    EXPECT_TRUE(state == whole.Save()) << task;
  }
}

TEST(PpoTraining, ItsPolicyIsAMeanOfLateActorsUnlessTheRateFalls) {
  for (const int64_t anneal_steps : {0, 100'000}) {
    Settings settings = kSmall;
    settings.anneal_steps = anneal_steps;
    Training training(CourseOf("Walker-v0", "34", settings));
    // The bias of the last output. Update n has the weight (n + 1) (n + 2) ... (n + 9).
    double sum = 0;
    double weights = 0;
    for (int update = 0; update < 20; ++update) {
      TrainUntil(training, training.steps() + 1);
      const double weight = std::tgamma(update + 10) / std::tgamma(update + 1);
      sum += weight * training.agent().parts().actor.back();
      weights += weight;
    }
    const double last = training.agent().parts().actor.back();
    ASSERT_GT(std::abs(sum / weights - last), 1e-5);
    const std::vector<float> numbers = training.PolicyNumbers();
    EXPECT_NEAR(Policy::In(training.agent().layout, numbers).actor.back(),
                anneal_steps == 0 ? sum / weights : last, 1e-7);
  }
}

TEST(PpoPolicy, ItsTravelIsAboutHowFarItHasMoved) {
  gym::Episode episode;
  episode.Reset(SceneNamed("Walker-v0"), gym::Grid::FromDigits("333|303"));
  const auto centre = [&] {
    return Mean(episode.mesh().robot().points.of(episode.state().positions));
  };
  const gym::Vector start = centre();
  for (int step = 0; step < 200; ++step) {
    std::vector<double> actions;
    for (const int lag : {0, 2, 4, 0, 4}) actions.push_back((step + lag) % 30 < 15 ? 0.6 : 1.6);
    episode.Step(actions);
  }
  const gym::Vector way = centre() - start;
  ASSERT_GT(Length(way), 0.3);
  EXPECT_LT(Length(episode.travel() - way), 0.02 * Length(way));
}

TEST(PpoTraining, RefusesBytesThatAreDamagedOrOfAnotherCourse) {
  const Course course = CourseOf("Walker-v0", "34|43");
  Training training(course);
  TrainUntil(training, 100);
  const std::string state = training.Save();
  Random random({}, 0);
  for (int i = 0; i < 20; ++i) {
    std::string damaged = state;
    damaged[random.Below(state.size())] ^= 1;
    EXPECT_FALSE(Training(course).Resume(damaged));
    EXPECT_FALSE(Training(course).Inherit(damaged));
    EXPECT_FALSE(Training(course).Resume(state.substr(0, i * state.size() / 20)));
  }
  EXPECT_FALSE(Training(course).Resume(training.Bequest()));

  Course other_seed = course;
  ++other_seed.seed.replicate;
  EXPECT_FALSE(Training(other_seed).Resume(state));
  EXPECT_FALSE(Training(CourseOf("Walker-v0", "34|44")).Resume(state));
  EXPECT_TRUE(Training(CourseOf("Climber-v0", "34|04")).Inherit(state));
  EXPECT_FALSE(Training(CourseOf("Walker-v0", "343|434")).Inherit(state));
  EXPECT_FALSE(Training(CourseOf("Carrier-v0", "34|43")).Inherit(state));
}

TEST(PpoTraining, BootstrapsAtTheTimeLimitFromTheStateThatWasReached) {
  // One rollout is one episode, and a rate of 0 keeps the critic as it was.
  Course course = CourseOf("Walker-v0", "34",
                           {.hidden_units = 8,
                            .action_repeat = 50,
                            .n_envs = 1,
                            .n_steps = 11,
                            .learning_rate = 0,
                            .patience = 0});
  Training training(course);
  EXPECT_EQ(TrainUntil(training, 1).episodes, 1);
  const std::vector<Decision>& decisions = training.rollout().decisions;
  EXPECT_EQ(decisions[8].next_value, decisions[9].value);
  const Decision& last = decisions[9];
  EXPECT_EQ(last.sequel, Sequel::kTruncated);
  EXPECT_NE(last.next_value, 0);
  EXPECT_NE(last.next_value, decisions[10].value);
  EXPECT_NEAR(last.value_target, last.reward + course.settings.gamma * last.next_value, 1e-12);

  // A rollout that stops there, in the same state, gives it the same value.
  course.settings.n_steps = 10;
  Training shorter(course);
  TrainUntil(shorter, 1);
  EXPECT_EQ(shorter.rollout().decisions.back().next_value, last.next_value);
}

TEST(PpoTraining, DoesNotBootstrapAtATrueEnding) {
  // With nothing to stand on, the robot falls.
  const gym::Scene scene(*gym::FindTask("GapJumper-v0"),
                         {{{"ground", 50, 0, gym::Grid::FromDigits("5")}}});
  Training training(
      {{.hidden_units = 8, .n_envs = 1, .n_steps = 40}, &scene, gym::Grid::FromDigits("34")});
  const Report report = TrainUntil(training, 1);
  EXPECT_GT(report.episodes, 0);
  int64_t endings = 0;
  for (const Decision& decision : training.rollout().decisions) {
    if (decision.sequel == Sequel::kGoesOn) continue;
    ++endings;
    EXPECT_EQ(decision.sequel, Sequel::kTerminated);
    EXPECT_NEAR(decision.value_target, decision.reward, 1e-12);
  }
  EXPECT_EQ(endings, report.episodes);
}

TEST(PpoTraining, SinkingInIsNoEscapeFromLossesAndForfeitsGains) {
  // From such a height it sinks into the floor, long before the time is up.
  gym::Task task = *gym::FindTask("Walker-v0");
  task.start_y = 400;
  const gym::Scene scene(task);
  const Course course = {
      {.hidden_units = 8, .action_repeat = 50, .n_envs = 1, .n_steps = 8, .patience = 0},
      &scene,
      gym::Grid::FromDigits("34")};
  for (const float value : {-2.0F, 2.0F}) {
    Agent agent(Layout::Of(task, 2, 1, 8));
    agent.parts().critic.back() = value;
    Training training(course, agent);
    TrainUntil(training, 1);
    const std::vector<Decision>& decisions = training.rollout().decisions;
    const auto last = std::ranges::find(decisions, Sequel::kTruncated, &Decision::sequel);
    ASSERT_NE(last, decisions.end());
    EXPECT_EQ(last->next_value, std::min(value, 0.0F));
  }
}

TEST(PpoTraining, AFallCostsNoMoreThanItsStakeOfTheScore) {
  gym::Task task = *gym::FindTask("GapJumper-v0");
  task.reward = "0.05";
  const gym::Scene scene(task, {{{"ground", 50, 0, gym::Grid::FromDigits("5")}}});
  const auto mean_score = [&](std::optional<double> stake) {
    Training training({{.hidden_units = 8, .n_envs = 1, .n_steps = 40, .stake = stake},
                       &scene,
                       gym::Grid::FromDigits("34")});
    return TrainUntil(training, 1).scores().mean;
  };
  // Its centre falls 0.25 in sqrt(2 h / g) = 22 steps, and is paid for each.
  constexpr double kGain = 22 * 0.05;
  EXPECT_NEAR(mean_score(std::nullopt), kGain - 3, 0.1);
  EXPECT_NEAR(mean_score(0.5), kGain / 2, 0.1);
  EXPECT_NEAR(mean_score(0), kGain, 0.1);
}

TEST(PpoPool, TakesTheMeanChangeWithMomentumAndWeighsNormalisersByTheirCounts) {
  Agent agent(Layout::Of(SceneNamed("Walker-v0").task(), 2, 1, 4));
  std::vector<float> velocity(agent.parameters.size());
  const auto pool = [&] {
    std::vector<Agent> copies(4, agent);
    for (float& parameter : copies[0].parameters) parameter += 0.04F;
    copies[1].inputs[0] = {300, 4, 2};
    copies[2].inputs[0] = {100, 8, 6};
    Pool(copies, agent, velocity);
  };
  // Four copies give the actor a momentum of 0.7, and the critic has at most 0.5.
  pool();
  EXPECT_NEAR(agent.parameters.front(), 0.01 * 1.7, 1e-7);
  EXPECT_NEAR(agent.parameters.back(), 0.01 * 1.5, 1e-7);
  EXPECT_NEAR(agent.inputs[0].mean, 5, 1e-4);
  EXPECT_NEAR(agent.inputs[0].variance, 3, 1e-4);
  pool();
  EXPECT_NEAR(agent.parameters.front(), 0.01 * (1.7 + 1.7 + 0.49), 1e-7);
}

TEST(PpoTraining, StopsAtWhicheverPulseIsFalse) {
  struct Fuse : Watch {
    bool Pulse() override { return --left > 0; }
    int left = 0;
  };
  // An update has 30 decisions and 8 minibatches.
  for (const int pulses : {1, 30, 31, 38, 39}) {
    Fuse fuse;
    fuse.left = pulses;
    Training training(CourseOf("Walker-v0", "34"));
    EXPECT_FALSE(training.Train(1000, fuse));
    EXPECT_EQ(fuse.left, 0);
  }
}

TEST(PpoTraining, StaysFiniteAtTheWildestSettings) {
  Training training(CourseOf("Walker-v0", "34|43",
                             {.hidden_units = 16,
                              .log_std_init = kLeastLogStd,
                              .n_envs = 1,
                              .n_steps = 8,
                              .n_epochs = 30,
                              .batch_size = 1,
                              .learning_rate = 0.1,
                              .clip_range = 10,
                              .ent_coef = 10,
                              .max_grad_norm = 1000}));
  TrainUntil(training, 1000);
  EXPECT_TRUE(Policy::IsSound(training.agent().layout, training.PolicyNumbers()));
}

// The NumPy reader of a policy relies on this much, and on nothing of the engine.
TEST(PpoPolicy, InputsBelongToPlacesOnTheGrid) {
  const gym::Scene& scene = SceneNamed("Walker-v0");
  const Layout layout = Layout::Of(scene.task(), 2, 2, 4);
  gym::Episode episode;
  episode.Reset(scene, gym::Grid::FromDigits("03|14"));
  Wiring wiring(layout, scene.task(), episode.mesh(), true, Routine::Still(4));
  EXPECT_EQ(wiring.outputs(), (std::vector<size_t>{1, 3}));
  // Velocity; all corners but the first; the two muscles; the clock; the travel.
  EXPECT_EQ(wiring.inputs(),
            (std::vector<size_t>{0,  1,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                 16, 17, 18, 19, 21, 23, 24, 25, 26, 27, 28, 29, 30}));
  const std::array actions = {1.6, 0.7};
  for (const double moved : wiring.Read(episode, actions).subspan(2, 16))
    EXPECT_NEAR(moved, 0, 1e-15);

  for (int step = 0; step < 4; ++step) episode.Step(actions);
  const std::span<const double> values = wiring.Read(episode, actions);
  const gym::Mesh& mesh = episode.mesh();
  const gym::Range robot = mesh.robot().points;
  const int top_right = mesh.cells[mesh.robot().cells.begin].corners[1];
  const gym::Vector moved =
      episode.state().positions[top_right] - mesh.start[top_right] -
      (Mean(robot.of(episode.state().positions)) - Mean(robot.of(mesh.start)));
  EXPECT_GT(moved.x, 1e-3);
  EXPECT_NEAR(values[4], moved.x, 1e-15);
  EXPECT_NEAR(values[5], moved.y, 1e-15);
  EXPECT_EQ(values[19], 0.7);
  EXPECT_NEAR(values[20], 1, 1e-15);
  EXPECT_EQ(values[24], 4);
  EXPECT_EQ(values.back(), episode.travel().y);
}

TEST(PpoPolicy, IsRefusedUnlessItCanBeRun) {
  const Training training(CourseOf("Walker-v0", "34"));
  const Layout& layout = training.agent().layout;
  const std::vector<float> sound = training.PolicyNumbers();
  EXPECT_TRUE(Policy::IsSound(layout, sound));
  EXPECT_FALSE(Policy::IsSound(layout, std::span(sound).first(sound.size() - 1)));
  const size_t weight = 3 + Routine::Size(layout.cells()) + 2 * layout.inputs();
  for (const auto& [index, number] : std::vector<std::pair<size_t, float>>{{0, 2},
                                                                           {1, 0},
                                                                           {1, 1.5F},
                                                                           {1, NAN},
                                                                           {2, 2},
                                                                           {3, INFINITY},
                                                                           {3, -1},
                                                                           {4, 0},
                                                                           {4, 2},
                                                                           {4, 17},
                                                                           {5, 1},
                                                                           {6, 0},
                                                                           {7, NAN},
                                                                           {weight - 1, 0},
                                                                           {weight, 1e20F},
                                                                           {weight, NAN}}) {
    std::vector<float> numbers = sound;
    numbers[index] = number;
    EXPECT_FALSE(Policy::IsSound(layout, numbers)) << index << " = " << number;
  }
}

}  // namespace
}  // namespace deme::ppo
