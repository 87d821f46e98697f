// tests/tables/test_codesign.py has whole searches.

#include <gtest/gtest.h>

#include <set>

#include "core/math/float_mode.h"
#include "core/models/creatures/codesign/line.h"
#include "core/models/creatures/codesign/stage.h"
#include "core/models/creatures/codesign/stock.h"
#include "core/models/creatures/ppo/training.h"

namespace deme::codesign {
namespace {

using gym::Grid;

TEST(Design, StaysSoundThroughAnyChangesOnAnyGrid) {
  Random random({1}, 0);
  std::set<size_t> numbers_of_acts;
  for (int run = 0; run < 60; ++run) {
    Design design = {RandomBody(1 + run % 5, 1 + run % 7, random)};
    design.routine = RandomRoutine(design.body, random);
    const size_t cells = design.body.cells.size();
    for (int change = 0; change < 200; ++change) {
      const int stall = run % 3 == 0 ? static_cast<int>(random.Below(30)) : 100 * change;
      design = random.Chance(0.5) ? Varied(design, 0.5, stall, random)
                                  : WithOtherEnd(design, stall, random);
      ASSERT_TRUE(IsJoined(design.body) && design.body.muscles() > 0);
      const std::vector<float> numbers = design.routine.Numbers();
      ASSERT_TRUE(ppo::Routine::IsSound(cells, numbers));
      ASSERT_EQ(ppo::Routine::In(cells, numbers), design.routine);
      numbers_of_acts.insert(design.routine.acts.size());
    }
  }
  EXPECT_EQ(numbers_of_acts.size(), ppo::Routine::kMostActs);
}

TEST(Curve, ASlowClimbHasAHigherLevelThanAHighJump) {
  Curve climb;
  Curve jump;
  for (int step = 0; step < 200; ++step) {
    climb.Add(step / 1000.0);
    jump.Add(step % 40 == 20 ? 5 : 0);
  }
  EXPECT_EQ(jump.best(Aim::kPeak), 5);
  EXPECT_EQ(jump.best(Aim::kLevel), 0);
  EXPECT_EQ(climb.best(Aim::kLevel), 0.149);
  climb.Hold();
  EXPECT_EQ(climb.best(Aim::kLevel), 0.199);
}

TEST(Curve, ALevelIsLostBySlidingDownButNotByAFallThatEndsTheEpisode) {
  Curve curve;
  for (int step = 0; step < 200; ++step) curve.Add(step < 100 ? 2 : -1);
  EXPECT_EQ(curve.Worth(Aim::kPeak), 2);
  EXPECT_EQ(curve.Worth(Aim::kLevel), -1);
  curve.Hold();
  EXPECT_EQ(curve.Worth(Aim::kLevel), 2);
}

TEST(Stage, ReachIsOfTheLoadAndOtherwiseFollowsTheScore) {
  const StandardFloatMode float_mode;
  const auto rehearse = [](const char* task) {
    evolution::TrialSetup setup = {.scene = std::make_shared<gym::Scene>(*gym::FindTask(task)),
                                   .task_brain = brains::Kind::kPolicy};
    setup.width = setup.height = 1;
    const Design design = {Grid::FromDigits("3"), ppo::Routine::Still(1)};
    evolution::Learner learner = {
        {.genome = {evolution::BodyOf(design.body), ppo::Policy::Blank(setup.layout().policy())}},
        Random({1}, 0)};
    Watch never;
    return Stage(learner, *evolution::Physics::For(setup), never)
        .Rehearse(design, Aim::kReach)
        .Worth(Aim::kReach);
  };
  // This box falls 0.5 to the floor, which it meets at a speed of sqrt(2 g h) = 10.5.
  EXPECT_NEAR(rehearse("Carrier-v0"), 0.5 + 10.5 * 30 * 0.003, 0.1);
  // This one lies on it.
  EXPECT_NEAR(rehearse("Pusher-v0"), 0, 1e-6);
}

TEST(Stage, ABranchScoresAsItsDesignDoesFromTheStart) {
  const StandardFloatMode float_mode;
  gym::Task task = *gym::FindTask("Walker-v0");
  task.steps = 120;
  evolution::TrialSetup setup = {.scene = std::make_shared<gym::Scene>(task),
                                 .task_brain = brains::Kind::kPolicy};
  setup.width = setup.height = 2;
  const auto physics = evolution::Physics::For(setup);
  const ppo::Layout layout = setup.layout().policy();
  Random random({2}, 0);
  Design design = {Grid::FromDigits("34|43")};
  design.routine = RandomRoutine(design.body, random);
  design.routine.wait = 25;
  ppo::Training training({{.hidden_units = setup.hidden_units, .n_steps = 8, .learning_rate = 0.05},
                          setup.scene.get(),
                          design.body});
  Watch never;
  training.Train(100, never);

  evolution::Learner learner = {
      {.genome = {evolution::BodyOf(design.body), training.PolicyNumbers()}}, random};
  Stage stage(learner, *physics, never);
  Trunk trunk = stage.Plant(design, /*is_nudged=*/false, -HUGE_VAL);
  constexpr int kBranches = 20;
  for (int i = 0; i < kBranches; ++i) {
    design = WithOtherEnd(design, 90, random);
    trunk = stage.Branch(trunk, design, trunk.score);
    const evolution::Trial whole = {.genome = WithDesign(learner.trial.genome, design, layout)};
    EXPECT_EQ(trunk.curve.last(), physics->Play({&whole, 1}, never)->front().fitness);
  }
  EXPECT_LT(learner.steps, kBranches * task.steps * 2 / 3);
}

TEST(Stage, AnAuditionScoresAsAWholeEpisodeDoesAndASketchSkipsTheWait) {
  const StandardFloatMode float_mode;
  evolution::TrialSetup setup = {
      .scene = std::make_shared<gym::Scene>(*gym::FindTask("HeightMaximizer-v0")),
      .task_brain = brains::Kind::kPolicy};
  setup.width = setup.height = 2;
  const auto physics = evolution::Physics::For(setup);
  const int steps = setup.scene->task().steps;
  // Gives the score and the steps of one play, from the same start for each way of playing.
  const auto play = [&](const Design& design, const auto& way) {
    evolution::Learner learner = {
        {.genome = {evolution::BodyOf(design.body), ppo::Policy::Blank(setup.layout().policy())}},
        Random({4}, 0)};
    Watch never;
    Stage stage(learner, *physics, never);
    const double score = way(stage);
    return std::pair(score, learner.steps);
  };
  Design stretch = {Grid::FromDigits("44|44"), ppo::Routine::Still(4)};
  stretch.routine.acts[0].waves.assign(4, {.bias = 0.6F});
  // The time runs out while it is still stretching, so that one step more or less would show.
  Design late = stretch;
  late.routine.wait = steps - 4;
  const auto [whole, all_steps] = play(late, [&](Stage& stage) { return stage.Perform(late); });
  EXPECT_GT(whole, 0.02);
  EXPECT_EQ(play(late, [&](Stage& stage) { return stage.Audition(late); }).first, whole);
  const auto [sketch, few] = play(late, [&](Stage& stage) { return stage.Sketch(late, 0); });
  // It trembles more after a short wait, but by less than half of what one step stretches it.
  EXPECT_NEAR(sketch, whole, whole / 4 / 2);
  EXPECT_LT(few * 10, all_steps);

  Design resting = stretch;
  EndAtRest(20, resting.routine);
  EXPECT_NEAR(play(resting, [&](Stage& stage) { return stage.Audition(resting); }).first,
              play(resting, [&](Stage& stage) { return stage.Perform(resting); }).first, 1e-3);
}

TEST(Allowance, AStepCostsMoreWithMoreCellsButLessSoInAWorldThatMoves) {
  const auto ratio = [](const char* task) {
    const Allowance allowance{gym::Scene(*gym::FindTask(task))};
    EXPECT_EQ(allowance.CostOf(Grid::FromDigits("33|30")), 1);
    return allowance.CostOf(Grid::FromDigits("33|33")) /
           allowance.CostOf(Grid::FromDigits("30|00"));
  };
  EXPECT_GT(ratio("Pusher-v0"), 1);
  EXPECT_GT(ratio("Walker-v0"), ratio("Pusher-v0"));
}

TEST(Line, AnInvalidExamDoesNotCount) {
  Line line({Grid::FromDigits("3"), ppo::Routine::Still(1)},
            ppo::Agent(ppo::Layout::Of(*gym::FindTask("Walker-v0"), 1, 1, 2)));
  Tally exam = {7, 4};
  line.NoteExam(exam);
  const double before = line.merit();
  exam.Add(-ppo::kLargestSignal);
  line.NoteExam(exam);
  EXPECT_GT(before, 0);
  EXPECT_EQ(line.merit(), before);
}

TEST(Line, FindsTheBodyThatItsNoisyTurnsPreferAndCarriesOnFromItsBytes) {
  const Grid wanted = Grid::FromDigits("414|303");
  const ppo::Agent agent(ppo::Layout::Of(*gym::FindTask("Walker-v0"), 3, 2, 2));
  const Line first({Grid::FromDigits("333|333"), ppo::Routine::Still(6)}, agent);
  Line line = first;
  Random random({3}, 0);
  for (int generation = 0; generation < 60; ++generation) {
    std::vector<Line::Lesson> lessons;
    for (const Design& design : line.Plan(24, /*evolves_body=*/true, random)) {
      double score = 0.3 * random.Normal();
      for (size_t i = 0; i < 6; ++i) score += design.body.cells[i] == wanted.cells[i] ? 1 : 0;
      lessons.push_back({design.body, {.score = {1, score}, .agent = line.agent()}});
    }
    line.Learn(std::move(lessons));

    ppo::Writer writer;
    line.Write(writer);
    const std::string bytes = writer.Sealed();
    ppo::Reader reader(bytes);
    line = first;
    ASSERT_TRUE(line.Read(reader) && reader.at_end());
  }
  EXPECT_EQ(line.design().body, wanted);
  EXPECT_NEAR(line.merit(), 6, 0.3);
}

TEST(Stock, KeepsOnlyTheBestOfBodiesThatAreAlikeOrSmall) {
  std::vector<Keeper> keepers;
  for (const char* body :
       {"333|333|333", "333|333|334", "300|300|300", "000|000|444", "444|444|444"}) {
    keepers.push_back({{.fitness = static_cast<double>(keepers.size())}, Grid::FromDigits(body)});
  }
  const Stock stock(keepers, kAims);
  std::vector<double> kept;
  for (const Keeper* keeper : stock.by_score()) kept.push_back(keeper->member.fitness);
  EXPECT_EQ(kept, (std::vector<double>{4, 3, 1}));
}

TEST(Stock, KeepsARelativeThatMayPassTheBetterKnownLeader) {
  const Grid body = Grid::FromDigits("33");
  const Stock stock({{.member = {.fitness = 4.9}, .body = body, .slip = {.score = {50, 5}}},
                     {.member = {.fitness = 4.7}, .body = body, .slip = {.score = {4, 5.2}}}},
                    kAims);
  EXPECT_EQ(stock.by_score().front()->member.fitness, 4.9);
  EXPECT_EQ(stock.promising().front()->member.fitness, 4.7);
}

TEST(Stock, KeepsTheLatestCohortBesideEldersThatAreBetter) {
  std::vector<Keeper> keepers;
  for (const int64_t cohort : {2, 2, 1, 0}) {
    const auto merit = static_cast<double>(keepers.size());
    Keeper& keeper = keepers.emplace_back(Keeper{
        .member = {.fitness = merit}, .body = Grid::FromDigits("33"), .slip = {.cohort = cohort}});
    keeper.slip.hopes.fill({1, merit});
  }
  std::vector<double> kept;
  for (const search::Member& member : Stock(keepers, kAims).Members())
    kept.push_back(member.fitness);
  EXPECT_EQ(kept, (std::vector<double>{1, 3}));
}

TEST(Slip, IsRefusedIfDamagedOrOfAnotherLayout) {
  const gym::Task& task = *gym::FindTask("Walker-v0");
  const ppo::Layout layout = ppo::Layout::Of(task, 2, 1, 2);
  const std::string bytes = Slip{.errand = Errand::kTrain, .agent = ppo::Agent(layout)}.Bytes();
  EXPECT_EQ(Slip::In(bytes, layout).value().Bytes(), bytes);
  EXPECT_FALSE(Slip::In(bytes, ppo::Layout::Of(task, 1, 2, 2)));
  EXPECT_FALSE(Slip::In(bytes.substr(1), layout));
  EXPECT_FALSE(Slip::In(Slip{.errand = Errand::kTrain}.Bytes(), layout));
  EXPECT_FALSE(Slip::In(Slip{.score = {1, NAN}}.Bytes(), layout));
}

}  // namespace
}  // namespace deme::codesign
