// Searches in Evolution Gym's tasks. The engine itself is tested in tests/models/gym.

#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "core/models/creatures/brains/waves.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/measures.h"
#include "core/models/creatures/evolution/settings_check.h"
#include "core/models/creatures/evolution/task_settings.h"
#include "core/models/creatures/files/actions_file.h"
#include "core/models/creatures/files/creature_file.h"
#include "core/models/creatures/files/gym_export.h"
#include "core/models/creatures/gym/episode.h"
#include "core/models/creatures/results/camera.h"
#include "tests/models/creatures/tasks.h"

namespace deme::evolution {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

v1::Evolution Small(const std::string& task, const std::string& more = "") {
  return Settings(
      absl::StrCat("task: '", task, "' width: 2 height: 1 population: 4 generations: 3 ", more));
}

Trial TrialOf(const v1::Creature& creature) {
  return {GenomeOf(creature), {creature.seed(), creature.replicate()}};
}

TEST(Waves, FollowTheirFormula) {
  using enum voxel::Material;
  // The period's weight gives 16 times (3/4 + 5/4). The rigid cell's weights are unused.
  const brains::Waves waves({{3, 1, {kHorizontalMuscle, kRigid, kVerticalMuscle}},
                             {1.5, 0.25, 0, 0, 9, 9, 9, 0, 2, -0.5}});
  EXPECT_EQ(brains::PeriodOf(1.5), 32);
  for (int step = 0; step < 100; ++step) {
    std::vector<double> actions(2);
    waves.Act(step, actions);
    const double angle = 2 * std::numbers::pi * step / 32;
    EXPECT_NEAR(actions[0], 1.1 + 0.25 * std::sin(angle), 1e-12);
    EXPECT_NEAR(actions[1], std::clamp(0.85 + 2 * std::cos(angle), 0.6, 1.6), 1e-12);
  }
}

class TaskSearch : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(
    Searches, TaskSearch,
    testing::Values("", "algorithm: AFPO", "algorithm: MAP_ELITES",
                    "islands: 2 migration { interval: 2 }",
                    "brain: CENTRAL hidden_units: 2 crossover: 1 encoding: CPPN",
                    "brain: MODULAR learning { trials: 2 } give_up { after: 20 }",
                    "algorithm: CMA_ES noise { muscles: 0.1 start: 0.01 }"),
    [](const auto& test) { return std::to_string(test.index); });

TEST_P(TaskSearch, IsTheSameWholeInPartsAndSpread) {
  const v1::BlockTask task =
      TaskOf(Small("Catcher-v0", "champion_trials: 2 finalists: 2 " + GetParam()));
  const v1::Stretch whole = Advance(task);
  const v1::Stretch rest = Advance(After(Advance(Until(2, task)), task));
  EXPECT_EQ(rest.hashes(), whole.hashes());
  EXPECT_TRUE(Same(rest.evolution().runs(0).best(), whole.evolution().runs(0).best()));
  EXPECT_TRUE(
      Same(rest.evolution().runs(0).best_episode(), whole.evolution().runs(0).best_episode()));

  Watch watch;
  const std::unique_ptr<SpreadRun> run = EvolutionSimulator().Spread(task).value();
  while (!run->finished()) {
    for (int64_t item = run->BeginRound() - 1; item >= 0; --item) {
      const auto result = EvolutionSimulator().ComputePiece(run->Cut(item, 1), watch);
      ASSERT_EQ(run->Accept(item, 1, result.value().piece()), absl::OkStatus());
    }
    run->EndRound();
  }
  EXPECT_TRUE(Same(run->TakeStretch(watch).value(), whole));
}

TEST(TaskChampions, ScoreTheSameFromTheirFileAndInThePlainEngine) {
  v1::Evolution settings = Small("Catcher-v0");
  // All trials of a run then have the same draws.
  settings.set_checks(false);
  const v1::Stretch stretch = Advance(TaskOf(settings, 4));
  std::set<std::vector<int>> draws;
  for (const auto& run : stretch.evolution().runs()) {
    const v1::Creature creature = ReadCreature(CreatureJson(run.best().creature()), "").value();
    EXPECT_TRUE(Same(creature, run.best().creature()));
    const Replay replay = ReplayTrial(*SetupOf(settings), TrialOf(creature), 0).value();
    draws.insert(replay.result.episode->draws);

    const gym::Scene scene(*gym::FindTask("Catcher-v0"));
    gym::Episode plain(gym::Engine::kPlain);
    plain.Reset(scene, GridOf(replay.body), {.draws = replay.result.episode->draws});
    double score = 0;
    for (const std::vector<double>& actions : replay.actions) score += plain.Step(actions);
    EXPECT_TRUE(plain.outcome().over());
    EXPECT_EQ(static_cast<float>(score), creature.fitness());
    EXPECT_EQ(replay.frames.back().score, creature.fitness());
    Watch watch;
    EXPECT_EQ(FitnessOrNan(Check(*PhysicsOf(settings), {TrialOf(creature)}, watch)->front().second),
              run.best().nudged_fitness());
  }
  EXPECT_GT(draws.size(), 2);
}

TEST(TaskChampions, AreFlaggedIfTheirScoreIsNotSound) {
  const auto flags = [](float fitness, float nudged, bool sank) {
    v1::EvolutionRecord::Champion champion;
    champion.mutable_creature()->set_fitness(fitness);
    champion.set_nudged_fitness(nudged);
    champion.set_owes_score_to_penetration(sank);
    return DoubtsAbout(champion).Sentences();
  };
  EXPECT_THAT(flags(10, 8.5, false), ElementsAre());
  EXPECT_THAT(flags(0.01, -0.01, false), ElementsAre());
  EXPECT_THAT(flags(10, 7.5, false), ElementsAre(HasSubstr("tiny change")));
  EXPECT_THAT(flags(500, 500, true), ElementsAre(HasSubstr("sinking")));
}

TEST(TaskReplays, ShowEveryObjectWhereItStarts) {
  const Actions rest(10, {1, 1});
  using enum voxel::Material;
  const Trial trial = {.genome = {{2, 1, {kHorizontalMuscle, kVerticalMuscle}}}, .actions = &rest};
  const Replay replay = ReplayTrial(*SetupOf(Small("Pusher-v0")), trial, 0).value();
  EXPECT_EQ(replay.result.episode->steps, 10);
  EXPECT_FALSE(replay.result.episode->ended);
  ASSERT_EQ(replay.objects.size(), 2);
  const Replay::Object& package = replay.objects[replay.load];
  EXPECT_EQ(package.name, "package");
  ASSERT_EQ(package.cells.size(), 6);
  const voxel::Point top_left = replay.frames[0].corners[package.cells[0].corners[0]];
  EXPECT_FLOAT_EQ(top_left.x, 8);
  EXPECT_FLOAT_EQ(top_left.y, 3);
  ASSERT_EQ(replay.ground.size(), 1);
  EXPECT_FLOAT_EQ(replay.ground[0][2].x, 100);
  // From the robot's centre at 2 to a voxel past the package, on both sides. The soft package
  // bulges a little.
  EXPECT_NEAR(views::CameraFor(replay).width, 20, 0.5);
}

TEST(TaskSettings, NameTheKeyAtFault) {
  const std::map<std::string, std::string> faults = {
      {"task: 'Walker-v0' width: 1 height: 1 terrain {}", ""},
      {"task: 'Walker-v0' width: 10 height: 10", ""},
      {R"(task: 'Climber-v0' width: 6 height: 1 body { width: 6 height: 1 cells: "\3\3\0\0\0\0" })",
       "evolution.body: the body does not fit the start of Climber-v0"},
      {"width: 1", "evolution.width: without evolution.task"},
      {"task: 'Walker-v0' brain: CENTRAL start_from { task: 'Walker-v0' physics_version: 1 }",
       "evolution.start_from: it needs evolution.brain to be waves, not central"},
      {"task: 'Walker-v0' brain: CENTRAL start_from { task: 'Pusher-v0' physics_version: 1 brain: "
       "CENTRAL }",
       "evolution.start_from: the creature's brain was bred for the senses of Pusher-v0"},
      {"task: 'Lifter-v0'",
       "evolution.task: Lifter-v0 needs the file Lifter-v0.json. This fetches"},
      {"task: 'Climber-v0' width: 6", "evolution.task: on a grid of 6 by 5, the body does not fit"},
      {R"(task: 'Climber-v0' width: 5 height: 1 body { width: 5 height: 1 cells: "\3\3\3\3\3" })",
       ""},
      {"task: 'Walker-v0' algorithm: MAP_ELITES map_elites { y: HEIGHT }",
       "evolution.map_elites.y"},
      {"task: 'Pusher-v0' world {}",
       "evolution.world: Pusher-v0 needs an object named \"package\""},
      {"task: 'Walker-v0' start_from {}", "evolution.start_from: the creature's brain is for"},
      {"start_from { task: 'Walker-v0' }", "evolution.start_from: the creature was bred for"},
  };
  for (const auto& [text, start] : faults) {
    const std::string message = MessageOf(CheckSettings(Settings(text)));
    EXPECT_EQ(start.empty() ? message : message.substr(0, start.size()), start) << text;
  }
}

TEST(ActionFiles, GiveTheSameHoweverTheyWereSaved) {
  const Actions expected = {{0.6, 1}, {1.25, 1.6}};
  for (const std::string& text :
       {ActionsNpy(expected), std::string("0.6,1\n1.25,1.6"),
        std::string("\xef\xbb\xbf"
                    "0.6, 1\r\n\r\n1.25, 1.6,\r\n"),
        std::string("0,6;1\n1,25;1,6\n"),
        std::string("# a b\n6.0e-01  1.0e+00\n1.25e+00 1.6e+00\n"),
        std::string("left\tright\n0.6\t1\n1.25\t1.6\n"), std::string("0,1\n0.6,1\n1.25,1.6\n"),
        std::string(",0,1\n0,0.6,1\n1,1.25,1.6\n"),
        std::string("\"\",\"V1\",\"V2\"\n\"1\",0.6,1\n\"2\",1.25,1.6\n")}) {
    const absl::StatusOr<Actions> actions = ReadActions(text, "a.csv", 2);
    ASSERT_EQ(actions.status(), absl::OkStatus()) << text;
    EXPECT_EQ(*actions, expected) << text;
  }
}

TEST(ActionFiles, NameTheLineAndCause) {
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {"1,1\n1,1,1\n", "a.csv:2: a row has 3 actions, but the body has 2 muscles"},
           {"1,1\n1,nan\n", "a.csv:2: action 2 is `nan`"},
           {"nan,nan\n1,1\n", "a.csv:1: action 1 is `nan`"},
           {",1\n1,1\n", "a.csv:1: action 1 is"},
           {"#DIV/0!,1\n1,1\n", "a.csv:1: action 1 is `#DIV/0!`"},
           {"a,b\n", "has no actions"},
           {"", "has no actions"},
           {ActionsNpy({{1, NAN}}), "row 1, column 2 is not a finite number"}}) {
    EXPECT_THAT(MessageOf(ReadActions(text, "a.csv", 2).status()), HasSubstr(message));
  }
}

}  // namespace
}  // namespace deme::evolution
