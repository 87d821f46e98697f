#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cfenv>
#include <set>

#include "tests/models/voxel/golden.h"
#include "tests/models/voxel/rig.h"

namespace deme::voxel {
namespace {

// Those of AVX-512.
constexpr int kMostLanes = 16;

// Calls `test` with each instruction set that both this machine and the kernel have.
template <typename Test>
void OnEveryTarget(Test test) {
  std::set<std::string_view> done;
  for (int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    hwy::SetSupportedTargetsForTest(targets);
    SCOPED_TRACE(InstructionSet());
    if (done.insert(InstructionSet()).second) test();
  }
  hwy::SetSupportedTargetsForTest(0);
  EXPECT_TRUE(done.size() > 1 || !InstructionSet().starts_with("AVX"));
}

TEST(Kernel, GoldenHashesHoldOnEveryTarget) {
  for (const GoldenBatch& batch : GoldenBatches()) {
    SCOPED_TRACE(batch.name);
    ASSERT_EQ(SettingsFault(batch.settings), "");
    const std::vector<Genome> genomes = batch.genomes();
    EXPECT_EQ(HashOf(EvaluateByReference(batch.settings, genomes)), batch.hash);
    OnEveryTarget([&] {
      Evaluator evaluator(batch.settings);
      EXPECT_EQ(HashOf(EvaluateAll(evaluator, genomes)), batch.hash);
    });
  }
}

TrialSettings RandomSettings(Random& random) {
  const auto between = [&](double low, double high) {
    return low + (high - low) * random.Uniform();
  };
  const auto from = [&](int low, int high) {
    return low + static_cast<int>(random.Below(high - low + 1));
  };
  TrialSettings settings = {from(2, 7),
                            from(2, 7),
                            from(1, 9),
                            from(0, 3),
                            from(0, 3) * 0.1,
                            between(0.1, 1.5),
                            static_cast<Objective>(from(0, 2))};
  settings.physics = {.gravity = between(0, 40),
                      .friction = between(0, 2),
                      .damping = between(0, 10),
                      .min_rest_length = between(0.6, 1),
                      .max_rest_length = between(1, 1.4),
                      .physics_rate = 30 * from(5, 9),
                      .max_penetration = between(0, 0.5) * between(0, 1)};
  for (int i = from(0, 2); i > 0; --i) {
    const double width = between(0.5, 3);
    settings.terrains.push_back({static_cast<Terrain::Kind>(from(0, 6)), 0, between(-2, 2),
                                 between(0, width / 2), width, between(0.5, 2)});
    if (random.Chance(0.2)) settings.terrains.back() = Cavern();
  }
  return settings;
}

TEST(Kernel, MatchesTheReferenceUnderNoise) {
  Random random({4, 0}, 0);
  for (uint64_t round = 1; round < 16; ++round) {
    SCOPED_TRACE(round);
    TrialSettings settings = RandomSettings(random);
    std::vector<Genome> genomes = RandomGenomes(settings, 2 * kMostLanes + 3, round);
    genomes.back() = genomes.front();
    const std::vector<Outcome> quiet = EvaluateByReference(settings, genomes);
    const auto level = [&](uint64_t bit, double most) {
      return (round & bit) != 0 || round == 8 ? most : 0;
    };
    settings.noise = {level(1, 0.3), level(2, 0.5), level(4, 0.05)};
    std::vector<TrialSeed> seeds;
    while (seeds.size() < genomes.size()) seeds.push_back({{round, 0}, seeds.size()});
    const std::vector<Outcome> expected = EvaluateByReference(settings, genomes, seeds);
    EXPECT_NE(expected, quiet);
    OnEveryTarget([&] {
      std::vector<Outcome> outcomes(genomes.size());
      Watch watch;
      ASSERT_TRUE(Evaluator(settings).Evaluate(PointersTo(genomes), outcomes, watch, seeds));
      EXPECT_EQ(outcomes, expected);
    });
  }
}

// One evaluator takes batches of any size, with repeats, so that trials start from remembered
// bodies and change lanes.
TEST(Kernel, MatchesTheReferenceInAnyBatch) {
  Random random({3, 0}, 0);
  for (int round = 0; round < 40; ++round) {
    SCOPED_TRACE(round);
    const TrialSettings settings = RandomSettings(random);
    ASSERT_EQ(SettingsFault(settings), "");
    std::vector<Genome> genomes = RandomGenomes(settings, 12, round);
    genomes[1].body = genomes[0].body;
    const std::vector<Outcome> expected = EvaluateByReference(settings, genomes);
    OnEveryTarget([&] {
      Evaluator evaluator(settings);
      for (const uint32_t size : {random.Below(4), 1 + random.Below(3 * kMostLanes)}) {
        std::vector<Genome> batch;
        std::vector<Outcome> wanted;
        while (batch.size() < size) {
          const uint32_t pick = random.Below(genomes.size());
          batch.push_back(genomes[pick]);
          wanted.push_back(expected[pick]);
        }
        EXPECT_EQ(HashOf(EvaluateAll(evaluator, batch)), HashOf(wanted));
      }
    });
  }
}

// The reference tests every corner against every cell.
TEST(Kernel, BroadPhaseMissesNoPenetration) {
  int penetrated = 0;
  for (const double depth : {1e-4, 0.06, 0.3}) {
    const TrialSettings settings = {.width = 7,
                                    .height = 6,
                                    .settle_time = 0,
                                    .trial_time = 1.5,
                                    .physics = {.max_penetration = depth}};
    const std::vector<Genome> genomes = RandomGenomes(settings, 300, 4);
    Evaluator evaluator(settings);
    const std::vector<Outcome> outcomes = EvaluateAll(evaluator, genomes);
    EXPECT_EQ(outcomes, EvaluateByReference(settings, genomes));
    penetrated += std::ranges::count(outcomes, Invalid::kPenetrated, &Outcome::invalid);
  }
  EXPECT_GT(penetrated, 200);
}

TEST(Kernel, OverflowsAreTheSameOnEveryTarget) {
  const Terrain stairs = {.kind = Terrain::Kind::kStairsUp, .run_up = 0};
  for (const Terrain& terrain : {Terrain{}, stairs}) {
    for (const double stiffness : {3e3, 1e5, 1e12, 1e42}) {
      const TrialSettings settings = {.settle_time = 0.1,
                                      .trial_time = 0.3,
                                      .terrains = {terrain},
                                      .physics = {.rigid_stiffness = stiffness}};
      std::vector<Genome> genomes = RandomGenomes(settings, 12, 5);
      std::ranges::replace(genomes[0].body.cells, Material::kRigid, Material::kSoft);
      for (float& weight : genomes[1].weights) weight *= 2e38F;
      genomes[2].weights[3] = genomes[2].weights[100] = NAN;
      const std::vector<Outcome> expected = EvaluateByReference(settings, genomes);
      OnEveryTarget([&] {
        Evaluator evaluator(settings);
        EXPECT_EQ(EvaluateAll(evaluator, genomes), expected) << stiffness;
      });
    }
  }
}

TEST(Kernel, IgnoresTheThreadsRoundingMode) {
  const GoldenBatch batch = GoldenBatches()[0];
  const std::vector<Genome> genomes = batch.genomes();
  std::fesetround(FE_UPWARD);
  Evaluator evaluator(batch.settings);
  const std::vector<Outcome> outcomes = EvaluateAll(evaluator, genomes);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(HashOf(outcomes), batch.hash);
}

struct Countdown : Watch {
  bool Pulse() override { return --pulses > 0; }
  int pulses = 3;
};

TEST(Kernel, StopsWithinAControlStepAndCanBeUsedAgain) {
  const TrialSettings settings = {
      .settle_time = 0, .trial_time = 1, .physics = {.control_rate = 1}};
  const std::vector<Genome> genomes = RandomGenomes(settings, 20, 6);
  Evaluator evaluator(settings);
  std::vector<Outcome> outcomes(genomes.size());
  Countdown watch;
  EXPECT_FALSE(evaluator.Evaluate(PointersTo(genomes), outcomes, watch));
  EXPECT_EQ(watch.pulses, 0);
  EXPECT_EQ(EvaluateAll(evaluator, genomes), EvaluateByReference(settings, genomes));
  watch.pulses = 3;
  EXPECT_FALSE(ReplayTrial(settings, genomes[0], {}, watch));
}

TEST(Kernel, TakesTheMeanOrTheWorstOfTerrains) {
  TrialSettings settings = {.width = 3, .height = 3, .trial_time = 2};
  const std::vector<Genome> genomes = RandomGenomes(settings, 40, 7);
  const auto on = [&](std::vector<Terrain> terrains, TerrainScore score) {
    settings.terrains = std::move(terrains);
    settings.terrain_score = score;
    Evaluator evaluator(settings);
    return EvaluateAll(evaluator, genomes);
  };
  const Terrain hill = {.kind = Terrain::Kind::kSlope, .run_up = 0, .gradient = -1};
  const std::vector<Outcome> first = on({}, TerrainScore::kMean);
  const std::vector<Outcome> second = on({hill}, TerrainScore::kMean);
  const std::vector<Outcome> mean = on({{}, hill}, TerrainScore::kMean);
  const std::vector<Outcome> worst = on({{}, hill}, TerrainScore::kWorst);
  for (size_t i = 0; i < genomes.size(); ++i) {
    if (first[i].valid() && second[i].valid()) {
      EXPECT_FLOAT_EQ(mean[i].fitness, (first[i].fitness + second[i].fitness) / 2);
      EXPECT_EQ(worst[i].fitness, std::min(first[i].fitness, second[i].fitness));
    } else {
      EXPECT_EQ(mean[i], first[i].valid() ? second[i] : first[i]);
    }
  }
}

TEST(Replay, EndsAtTheFitness) {
  const std::vector<Genome> genomes = RandomGenomes({}, 8, 8);
  Evaluator evaluator({});
  for (const Genome& genome : genomes) {
    const Replay replay = ReplayOf({}, genome);
    EXPECT_EQ(replay.outcome, EvaluateOne(evaluator, genome));
    if (!replay.outcome.valid()) continue;
    ASSERT_EQ(replay.frames.size(), 211);
    EXPECT_EQ(replay.settled_frame, 30);
    EXPECT_EQ(replay.frames.back().distance, replay.outcome.fitness);
    EXPECT_EQ(replay.frames.back().centre.x - replay.frames[30].centre.x, replay.outcome.fitness);
    for (int cell = 0; cell < 25; ++cell) {
      EXPECT_EQ(replay.frames[30].commands[cell], 0);
      EXPECT_EQ(replay.frames[31].commands[cell] != 0, IsMuscle(genome.body.cells[cell]));
    }

    const Replay sparse = ReplayOf({}, genome, {.max_frames = 53});
    EXPECT_LE(sparse.frames.size(), 56);
    EXPECT_EQ(sparse.frames[sparse.settled_frame].time, 1);
    EXPECT_EQ(sparse.frames.back().corners, replay.frames.back().corners);
  }
}

}  // namespace
}  // namespace deme::voxel
