// The rules of breeding, against closed forms and a plain implementation.

#include <algorithm>
#include <bit>
#include <cmath>
#include <iostream>
#include <map>
#include <numbers>
#include <numeric>
#include <vector>

#include "core/math/bulk_draws.h"
#include "core/models/creatures/evolution/breeder.h"
#include "core/models/creatures/evolution/creature_check.h"
#include "core/models/creatures/evolution/problem.h"
#include "core/models/creatures/evolution/settings_check.h"
#include "core/models/creatures/trial/checks.h"
#include "core/models/creatures/trial/genome_bytes.h"
#include "core/population/run.h"
#include "tests/models/creatures/tasks.h"
#include "tests/models/voxel/samples.h"

namespace deme::evolution {
namespace {

using population::Ancestor;
using population::kMaxLineage;
using population::Lineage;
using voxel::Genome;
using Record = v1::EvolutionRecord;

constexpr char kBody[] = R"(width: 3 height: 2 body { width: 3 height: 2 cells: "\3\1\4\2\0\3" } )";

// A breeder with the physics that it needs.
struct Nursery {
  explicit Nursery(const v1::Evolution& settings)
      : physics(PhysicsOf(settings)), breeder(settings, *physics) {}

  v1::Creature FounderCreature(uint32_t index) const {
    return LabelledCreature({breeder.Founder({.index = index})}, physics->setup());
  }

  std::unique_ptr<Physics> physics;
  Breeder breeder;
};

absl::Status CheckUnder(const v1::Evolution& settings, const v1::Creature& creature) {
  return CheckCreature(creature, *PhysicsOf(settings));
}

double RootMeanSquare(const std::vector<float>& values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) /
                   static_cast<double>(values.size()));
}

// The weights that differ, as differences.
std::vector<float> Steps(const Genome& parent, const Genome& child) {
  std::vector<float> steps;
  for (size_t i = 0; i < parent.weights.size(); ++i) {
    if (child.weights[i] != parent.weights[i])
      steps.push_back(child.weights[i] - parent.weights[i]);
  }
  return steps;
}

void ExpectBinomial(int count, int draws, double chance) {
  EXPECT_NEAR(count, draws * chance, 4 * std::sqrt(draws * chance * (1 - chance))) << chance;
}

TEST(Draws, TheZigguratIsNormalFromItsPeakToItsTails) {
  constexpr int kDraws = 2'000'000;
  constexpr int kBins = 36;
  constexpr double kWidth = 0.25;
  Random random({}, 0);
  std::vector<int> counts(kBins);
  for (int i = 0; i < kDraws; ++i) {
    const double bin = (ZigguratNormal(random) + kBins * kWidth / 2) / kWidth;
    if (bin >= 0 && bin < kBins) ++counts[static_cast<size_t>(bin)];
  }
  const auto below = [](int bin) {
    return std::erfc((kBins / 2.0 - bin) * kWidth / std::numbers::sqrt2) / 2;
  };
  for (int bin = 0; bin < kBins; ++bin)
    ExpectBinomial(counts[bin], kDraws, below(bin + 1) - below(bin));
}

TEST(Draws, ChanceBitsAreIndependentAndHaveTheirProbability) {
  constexpr int kDraws = 50'000;
  Random random({}, 0);
  for (const double chance : {0.003, 0.15, 0.5, 0.9}) {
    int set = 0;
    int pairs = 0;
    for (int i = 0; i < kDraws; ++i) {
      const uint32_t bits = ChanceBits(chance, random);
      set += std::popcount(bits);
      pairs += std::popcount(bits & (bits >> 1) & 0x55555555);
    }
    ExpectBinomial(set, 32 * kDraws, chance);
    ExpectBinomial(pairs, 16 * kDraws, chance * chance);
  }
}

TEST(Founders, BodiesAreUniformAmongValidOnes) {
  // All four cells are filled, and not all are passive.
  constexpr int kBodies = 4 * 4 * 4 * 4 - 2 * 2 * 2 * 2;
  constexpr double kEach = 40;
  const Nursery nursery(Settings("width: 2 height: 2 hidden_units: 1"));
  std::map<std::string, int> counts;
  for (uint32_t i = 0; i < kBodies * kEach; ++i) {
    ++counts[std::string(CellBytes(nursery.breeder.Founder({.index = i}).body))];
  }
  ASSERT_EQ(counts.size(), kBodies);
  double chi_squared = 0;
  for (const auto& [body, count] : counts) chi_squared += (count - kEach) * (count - kEach) / kEach;
  EXPECT_NEAR(chi_squared, kBodies - 1, 4 * std::sqrt(2 * (kBodies - 1)));
}

TEST(Founders, AreValidOnEveryGridWithNormalWeights) {
  std::vector<float> weights;
  for (uint32_t grid = 0; grid < 81; ++grid) {
    const Nursery nursery(
        Settings(absl::StrCat("width: ", 2 + grid % 9, " height: ", 2 + grid / 9)));
    const v1::Creature creature = nursery.FounderCreature(grid);
    EXPECT_EQ(CheckUnder(FittedTo(creature, {}), creature), absl::OkStatus());
    weights.insert(weights.end(), creature.weights().begin(), creature.weights().end());
  }
  EXPECT_NEAR(RootMeanSquare(weights), 0.7, 0.012);
}

TEST(Children, MutateAtTheStatedRates) {
  constexpr uint32_t kChildren = 4000;
  const Nursery nursery(Settings(""));
  const Breeder& breeder = nursery.breeder;
  // No single change breaks this body's rules, so a try fails only by picking the same material.
  Genome parent = breeder.Founder({});
  std::fill_n(parent.body.cells.begin(), 25, voxel::Material::kVerticalMuscle);
  std::vector<float> steps;
  double changed = 0;
  double emptied = 0;
  for (uint32_t i = 0; i < kChildren; ++i) {
    const Genome child = breeder.Child(parent, {.generation = 1, .index = i});
    for (const float step : Steps(parent, child)) steps.push_back(step);
    ASSERT_GE(child.body.Count(voxel::Material::kVerticalMuscle), 24);
    changed += child.body != parent.body ? 1 : 0;
    emptied += child.body.Count(voxel::Material::kEmpty);
  }
  EXPECT_NEAR(static_cast<double>(steps.size()) / (kChildren * 297), 0.15, 0.0015);
  EXPECT_NEAR(RootMeanSquare(steps), 0.2, 0.0015);
  EXPECT_NEAR(changed / kChildren, 0.55 * 4 / 5, 0.03);
  EXPECT_NEAR(emptied / kChildren, 0.55 / 5, 0.02);
}

TEST(Children, RatesOfZeroAndOneAreExact) {
  for (const size_t rate : {0, 1}) {
    const Nursery nursery(Settings(absl::StrCat("mutation { weight_rate: ", rate, " }")));
    const Breeder& breeder = nursery.breeder;
    const Genome parent = breeder.Founder({});
    EXPECT_EQ(Steps(parent, breeder.Child(parent, {.generation = 1})).size(), 297 * rate);
  }
}

TEST(Children, OctavesHalveOrDoubleTheStep) {
  const Nursery nursery(Settings("mutation { weight_rate: 1 weight_octaves: 2 }"));
  const Breeder& breeder = nursery.breeder;
  const Genome parent = breeder.Founder({});
  std::map<double, int> counts;
  for (uint32_t i = 0; i < 500; ++i) {
    const Genome child = breeder.Child(parent, {.generation = 1, .index = i});
    ++counts[std::round(std::log2(RootMeanSquare(Steps(parent, child)) / 0.2))];
  }
  for (int octave = -2; octave <= 2; ++octave) EXPECT_NEAR(counts[octave], 100, 36);
  EXPECT_EQ(counts.size(), 5);
}

TEST(Children, BodiesStayValid) {
  const Nursery nursery(Settings("width: 3 height: 2 hidden_units: 1"));
  const Breeder& breeder = nursery.breeder;
  Genome genome = breeder.Founder({});
  for (uint32_t generation = 1; generation < 3000; ++generation) {
    genome = breeder.Child(genome, {.generation = generation});
    ASSERT_TRUE(voxel::IsValid(genome.body));
  }
}

// The GA, one trial at a time. It shares only the breeder and the physics with the real one.
class PlainGa {
 public:
  struct Creature {
    Genome genome;
    voxel::Outcome outcome;
    // The generations in which its line got a new body.
    std::vector<uint32_t> changes;
  };

  explicit PlainGa(const v1::Evolution& settings) : settings_(settings) {}

  const std::vector<Creature>& Breed(uint32_t generation) {
    std::vector<Creature> next;
    if (generation == 0) {
      for (uint32_t i = 0; i < settings_.population(); ++i) {
        next.push_back(
            {.genome = nursery_.breeder.Founder({.run = kSeed, .index = i}), .changes = {0}});
        next.back().outcome = voxel::EvaluateOne(evaluator_, next.back().genome);
      }
      return creatures_ = next;
    }
    next = creatures_;
    std::ranges::stable_sort(next, std::greater(), [](const auto& c) { return c.outcome.fitness; });
    next.resize(2);
    uint32_t index = 0;
    for (const uint32_t parent : Parents(generation)) {
      Creature child = creatures_[parent];
      child.genome = nursery_.breeder.Child(
          child.genome, {.run = kSeed, .generation = generation, .index = index++});
      child.outcome = voxel::EvaluateOne(evaluator_, child.genome);
      if (child.genome.body != creatures_[parent].genome.body) child.changes.push_back(generation);
      next.push_back(child);
    }
    return creatures_ = next;
  }

 private:
  std::vector<uint32_t> Parents(uint32_t generation) const {
    Random random = Random(kSeed, 0, generation);
    std::vector<uint32_t> parents(creatures_.size() - 2);
    for (uint32_t& parent : parents) {
      std::vector<uint32_t> drawn(3);
      for (uint32_t& index : drawn) index = random.Below(creatures_.size());
      std::ranges::sort(drawn);
      parent =
          std::ranges::max(drawn, {}, [&](uint32_t i) { return creatures_[i].outcome.fitness; });
    }
    std::ranges::sort(parents);
    return parents;
  }

  static constexpr RunSeed kSeed = {.seed = 1};

  v1::Evolution settings_;
  Nursery nursery_{settings_};
  voxel::Evaluator evaluator_{TrialSettingsOf(settings_)};
  std::vector<Creature> creatures_;
};

TEST(Ga, EqualsAPlainImplementation) {
  const v1::Evolution settings = Settings("population: 12 generations: 15 trial_time: 2");
  const Record::Run run = Advance(TaskOf(settings)).evolution().runs(0);
  PlainGa plain(settings);
  PlainGa::Creature best;
  uint64_t all_invalid = 0;
  for (int generation = 0; generation <= 15; ++generation) {
    double sum = 0;
    int invalid = 0;
    for (const PlainGa::Creature& creature : plain.Breed(generation)) {
      if (creature.outcome.fitness > best.outcome.fitness) best = creature;
      sum += creature.outcome.valid() ? creature.outcome.fitness : 0;
      invalid += creature.outcome.valid() ? 0 : 1;
    }
    if (generation == 0) EXPECT_EQ(GenomeOf(run.first().creature()), best.genome);
    EXPECT_EQ(run.best_fitness(generation), best.outcome.fitness);
    EXPECT_EQ(run.best_so_far(generation), best.outcome.fitness);
    EXPECT_EQ(run.mean_fitness(generation), sum / (12 - invalid));
    EXPECT_EQ(run.inverted(generation) + run.penetrated(generation) + run.diverged(generation),
              invalid);
    all_invalid += invalid;
  }
  EXPECT_GT(all_invalid, 0);
  EXPECT_EQ(run.trials().inverted() + run.trials().penetrated() + run.trials().diverged(),
            all_invalid);
  EXPECT_EQ(run.trials().total(), 12 + 15 * 10);
  EXPECT_EQ(GenomeOf(run.best().creature()), best.genome);

  std::vector<uint32_t> changes;
  for (const Record::Ancestor& ancestor : run.best().lineage())
    changes.push_back(ancestor.generation());
  EXPECT_EQ(changes, best.changes);
  EXPECT_GT(changes.size(), 1);
  EXPECT_EQ(BodyOf(run.best().lineage().rbegin()->body()), best.genome.body);

  voxel::TrialSettings fine = TrialSettingsOf(settings);
  fine.physics.physics_rate = 960;
  EXPECT_EQ(run.best().fine_fitness(), voxel::EvaluateUnder(fine, best.genome).fitness);
}

TEST(Ga, CreaturesLearnToMove) {
  const v1::Stretch stretch = Advance(TaskOf(Settings("population: 64 generations: 100"), 7));
  std::vector<float> first;
  std::vector<float> best;
  for (const Record::Run& run : stretch.evolution().runs()) {
    first.push_back(run.first().creature().fitness());
    best.push_back(run.best().creature().fitness());
  }
  std::ranges::sort(first);
  std::ranges::sort(best);
  std::cout << "Median champion: " << first[3] << " at first, " << best[3] << " at last\n";
  EXPECT_GE(best[3], 10);
  EXPECT_GE(best[3], 2.5 * first[3]);
}

TEST(Ga, GoesOnWithoutAValidTrial) {
  const Record::Run run =
      Advance(QuickTask("population: 5 generations: 3 physics { gravity: 1000 }"))
          .evolution()
          .runs(0);
  EXPECT_FALSE(run.has_first() || run.has_best());
  EXPECT_TRUE(std::isnan(run.best_fitness(3)) && std::isnan(run.mean_fitness(3)) &&
              std::isnan(run.best_so_far(3)));
  EXPECT_EQ(run.trials().inverted() + run.trials().penetrated() + run.trials().diverged(), 14);
}

TEST(Start, ABodyStaysUnlessItEvolves) {
  for (const bool evolves : {false, true}) {
    const v1::BlockTask task =
        QuickTask(absl::StrCat(kBody, "population: 16 generations: 20 evolve_body: ", evolves));
    const Record::Run run = Advance(task).evolution().runs(0);
    EXPECT_TRUE(Same(run.first().creature().body(), task.model().evolution().body()));
    EXPECT_EQ(run.best().lineage_size() > 1, evolves);
  }
}

TEST(Start, GenerationZeroIsTheCreatureAndMutatedCopies) {
  v1::BlockTask task = QuickTask("population: 16 generations: 5");
  const v1::Creature champion = Advance(task).evolution().runs(0).best().creature();
  v1::Evolution& settings = *task.mutable_model()->mutable_evolution();
  *settings.mutable_start_from() = champion;
  settings.mutable_start_from()->set_fitness(1000);

  const Nursery nursery(settings);
  EXPECT_EQ(nursery.breeder.Founder({}), GenomeOf(champion));
  EXPECT_NEAR(Steps(GenomeOf(champion), nursery.breeder.Founder({.index = 1})).size(), 45, 25);
  settings.set_population(1);
  settings.set_elites(0);
  EXPECT_TRUE(Same(Advance(task).evolution().runs(0).first().creature(), champion));
}

TEST(Islands, TheBestMoveOneStepRoundTheRingAtEachInterval) {
  const v1::Evolution settings =
      Settings("population: 3 elites: 1 islands: 3 migration { interval: 2 migrants: 1 }");
  const auto problem = MakeProblem(settings, SetupOf(settings).value());
  const population::Schedule schedule(*problem);
  population::Run run(*problem, schedule, {});
  const auto best = [&](int island) {
    return run.islands()[island].search().Best(1).at(0).fitness;
  };
  const std::vector<std::vector<double>> expected = {
      {1, 2, 9}, {1, 2, 9}, {9, 2, 9}, {9, 2, 9}, {9, 9, 9}};
  for (int generation = 0; generation < 5; ++generation) {
    std::vector<population::GenerationSummary> summaries;
    for (int i = 0; i < 3; ++i) {
      const size_t trials = run.islands()[i].Ask(generation).size();
      std::vector evaluations(
          trials, population::Evaluation{.fitness = generation == 0 ? expected[0][i] : 0});
      summaries.push_back(run.islands()[i].Tell(evaluations));
    }
    run.CloseGeneration(summaries);
    EXPECT_EQ((std::vector{best(0), best(1), best(2)}), expected[generation]) << generation;
  }
}

TEST(MapElites, EachEliteSitsInTheCellOfItsDescriptors) {
  const v1::BlockTask task =
      QuickTask("algorithm: MAP_ELITES population: 16 generations: 8 islands: 2");
  const Record::Run run = Advance(task).evolution().runs(0);
  voxel::Evaluator evaluator(TrialSettingsOf(task.model().evolution()));
  float best = -100;
  for (const Record::Elite& elite : run.archive()) {
    const std::string& cells = elite.creature().body().cells();
    const int64_t filled = 25 - std::ranges::count(cells, 0);
    const int64_t muscles = std::ranges::count(cells, 3) + std::ranges::count(cells, 4);
    EXPECT_EQ(elite.x(), std::min<int64_t>(9, filled * 10 / 25));
    EXPECT_EQ(elite.y(), std::min<int64_t>(9, muscles * 10 / filled));
    EXPECT_EQ(elite.creature().fitness(),
              voxel::EvaluateOne(evaluator, GenomeOf(elite.creature())).fitness);
    best = std::max(best, elite.creature().fitness());
  }
  EXPECT_GT(run.archive_size(), 10);
  EXPECT_EQ(best, run.best().creature().fitness());
}

TEST(Lineages, KeepTheFounderTheNewestAndTheLargestGains) {
  Lineage lineage;
  for (uint32_t generation = 0; generation <= 1000; ++generation) {
    const uint32_t leaps = generation / 100;
    lineage = lineage.With({.generation = generation, .fitness = static_cast<double>(leaps)}, -100);
    ASSERT_LE(lineage.size(), kMaxLineage);
    ASSERT_EQ(lineage.newest().generation, generation);
  }
  const auto at_leap = [](const Ancestor* ancestor) { return ancestor->generation % 100 == 0; };
  EXPECT_EQ(std::ranges::count_if(lineage.OldestFirst(), at_leap), 11);
}

TEST(Lineages, DoNotMakeALongRunsStateGrow) {
  const v1::BlockTask task = TaskOf(Settings(
      "population: 8 elites: 0 tournament: 1 generations: 3000 settle_time: 0 trial_time: 0.1"));
  const v1::Stretch start = Advance(Until(150, task));
  const v1::Stretch rest = Advance(After(start, task));
  EXPECT_LT(rest.states(0).size(), start.states(0).size() * 1.5);
  EXPECT_TRUE(rest.states(0) == Advance(task).states(0));
}

TEST(Validation, NamesTheKeyAtFault) {
  const std::map<std::string, std::string> faults = {
      {"", ""},
      {"population: 65536", ""},
      {"population: 1 elites: 0", ""},
      {"population: 1 algorithm: MAP_ELITES", ""},
      {kBody, ""},
      {"population: 2", "evolution.population: 2 must be more than evolution.elites, which is 2"},
      {"population: 1 algorithm: AFPO", "evolution.population: 1 must be more than evolution.afpo"},
      {"islands: 2 migration { migrants: 64 }", "evolution.population: 64 must be more than"},
      {"population: 65536 islands: 4", "evolution.islands: a run would hold about"},
      {"population: 65536 hidden_units: 128", "evolution.population: a run would hold about"},
      {"physics { physics_rate: 100 }", "evolution.physics.physics_rate: "},
      {R"(body { width: 2 height: 2 cells: "\3\3\3\3" })",
       "evolution.body: it needs evolution.width to be 2, not 5"},
      {R"(body { width: 2 height: 2 cells: "\3\3\3" })", "evolution.body: the body has 3 codes"},
      {"start_from { physics_version: 2 }", "evolution.start_from: the creature has physics"},
      {"start_from {} body {}", "evolution.body: "},
      {"encoding: CPPN body {}", "evolution.body: no CPPN has drawn it"},
      {"population: 3 start_from { others {} others {} others {} }",
       "evolution.start_from: its 4 creatures do not fit"},
      {"algorithm: CMA_ES population: 3", "evolution.population: `cma_es` needs at least 4"},
      {"algorithm: CMA_ES islands: 2", "evolution.islands: `cma_es`"},
      {"algorithm: CMA_ES crossover: 0.5", "evolution.crossover: "},
      {"algorithm: CMA_ES encoding: CPPN", "evolution.encoding: "},
  };
  for (const auto& [text, start] : faults) {
    const std::string message = MessageOf(CheckSettings(Settings(text)));
    EXPECT_EQ(start.empty() ? message : message.substr(0, start.size()), start) << text;
  }
}

TEST(Validation, ACreatureMustFitTheSettings) {
  const Nursery nursery(Settings("width: 4 hidden_units: 3 ground_senses: 2"));
  v1::Creature creature = nursery.FounderCreature(0);
  EXPECT_FALSE(CheckUnder({}, creature).ok());
  EXPECT_EQ(CheckUnder(FittedTo(creature, {}), creature), absl::OkStatus());
  creature.set_weights(4, INFINITY);
  EXPECT_EQ(CheckUnder(FittedTo(creature, {}), creature).message(),
            "weight 4 is not a finite number");
}

TEST(Shape, SmallRunsAreGroupedToFillLanes) {
  const auto efficient_runs = [](const std::string& text) {
    return EvolutionSimulator().Shape(QuickTask(text).model(), {}).efficient_runs;
  };
  EXPECT_EQ(efficient_runs("population: 12"), 8);
  EXPECT_EQ(efficient_runs("population: 64"), 1);
}

TEST(Integrator, AScoreIsSuspectIfItCollapsesAtAFinerStep) {
  EXPECT_FALSE(OwesScoreToIntegrator(30, 25));
  EXPECT_FALSE(OwesScoreToIntegrator(30, 45));
  EXPECT_FALSE(OwesScoreToIntegrator(-10, -11));
  EXPECT_TRUE(OwesScoreToIntegrator(30, 23));
  EXPECT_TRUE(OwesScoreToIntegrator(30, NAN));
}

}  // namespace
}  // namespace deme::evolution
