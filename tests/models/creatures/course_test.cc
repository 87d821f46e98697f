// A run's course depends on its seed and settings, and not on how the work is divided.

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <vector>

#include "core/math/course_hash.h"
#include "core/math/random.h"
#include "core/model/steps.h"
#include "deme/v1/population.pb.h"
#include "tests/models/creatures/tasks.h"

namespace deme::evolution {
namespace {

constexpr char kIslands[] = "islands: 3 migration { interval: 4 } ";

std::unique_ptr<SpreadRun> Spread(const v1::BlockTask& task) {
  return EvolutionSimulator().Spread(task).value();
}

std::string Compute(const v1::PieceTask& piece) {
  Watch watch;
  return EvolutionSimulator().ComputePiece(piece, watch).value().piece();
}

// Cuts a round at random, and takes the results in a random order, some of them twice.
void PlayRound(SpreadRun& run, Random& random) {
  struct Piece {
    int64_t first;
    int64_t count;
    std::string result;
  };
  std::vector<Piece> pieces;
  const int64_t items = run.BeginRound();
  for (int64_t first = 0; first < items; first += pieces.back().count) {
    const int64_t count = 1 + random.Below(items - first);
    pieces.push_back({first, count, Compute(run.Cut(first, count))});
  }
  while (!pieces.empty()) {
    const auto piece = pieces.begin() + random.Below(pieces.size());
    ASSERT_EQ(run.Accept(piece->first, piece->count, piece->result), absl::OkStatus());
    if (random.Chance(0.8)) pieces.erase(piece);
  }
  run.EndRound();
}

class Course : public testing::TestWithParam<std::string> {
 protected:
  static v1::BlockTask Task(int runs = 1) {
    return QuickTask("population: 7 generations: 13 " + GetParam(), runs);
  }
};

INSTANTIATE_TEST_SUITE_P(
    Searches, Course,
    testing::Values(
        "", kIslands, "algorithm: AFPO afpo { protect_innovation: true }",
        kIslands + std::string("algorithm: AFPO mutation { weight_octaves: 2 }"),
        "algorithm: MAP_ELITES map_elites { x: CONTACT y: HEIGHT }",
        kIslands + std::string("algorithm: MAP_ELITES map_elites { tournament_growth: 1 }"),
        "width: 3 height: 2 ground_senses: 2 terrain { kind: BUMPS } terrain {}",
        "crossover: 0.6 encoding: CPPN", kIslands + std::string("algorithm: AFPO crossover: 1"),
        "learning { trials: 3 inherit: false } noise { muscles: 0.1 }", "algorithm: CMA_ES",
        "algorithm: CMA_ES evolve_body: false width: 2 hidden_units: 2",
        kIslands +
            std::string(
                "trials: 2 champion_trials: 2 finalists: 3 noise { sensors: 0.2 start: 0.05 }"),
        // No trial is valid.
        "algorithm: CMA_ES physics { gravity: 1000 }",
        kIslands + std::string("algorithm: MAP_ELITES physics { gravity: 1000 }")),
    [](const auto& test) { return std::to_string(test.index); });

TEST_P(Course, IsTheSameInAnyBlock) {
  const v1::Stretch block = Advance(Task(3));
  v1::BlockTask task = Task();
  task.mutable_block()->set_first_replicate(2);
  const v1::Stretch alone = Advance(task);
  EXPECT_EQ(alone.hashes(), block.hashes().substr(2 * CourseHash::kSize));
  EXPECT_TRUE(alone.states(0) == block.states(2));
  EXPECT_TRUE(Same(alone.evolution().runs(0), block.evolution().runs(2)));
}

TEST_P(Course, AnExtendedRunEqualsAFreshOne) {
  const v1::Stretch fresh = Advance(Task());
  for (const int generations : {0, 4, 6}) {
    v1::BlockTask shorter = Until(generations + 1, Task());
    shorter.mutable_model()->mutable_evolution()->set_generations(generations);
    shorter.mutable_record()->set_every(5);
    const v1::Stretch start = Advance(shorter);
    const v1::Stretch rest = Advance(After(start, Task()));
    EXPECT_EQ(rest.hashes(), fresh.hashes());
    EXPECT_NE(start.hashes(), fresh.hashes());
    EXPECT_TRUE(rest.states(0) == fresh.states(0));
    EXPECT_TRUE(Same(rest.evolution().runs(0).best(), fresh.evolution().runs(0).best()));
  }
}

TEST_P(Course, SpreadStretchesEqualThoseComputedInOnePlace) {
  const v1::Stretch whole = Advance(Task());
  for (uint64_t seed = 0; seed < 4; ++seed) {
    Random random({.seed = seed}, 0);
    v1::BlockTask task = Task();
    task.mutable_record()->set_every(1 + random.Below(4));
    task.mutable_record()->set_population(static_cast<v1::Record::Population>(seed % 3));
    std::unique_ptr<SpreadRun> run;
    while (task.first_step() < task.end_step()) {
      // Now and then the run is taken over anew, and told to stop anywhere.
      if (!run || run->finished() || random.Chance(0.3)) {
        run = Spread(
            Until(task.end_step() - random.Below(task.end_step() - task.first_step()), task));
      }
      do {
        PlayRound(*run, random);
      } while (!run->finished() && (run->in_finals() || random.Chance(0.6)));
      Watch unwatched;
      const v1::Stretch stretch = *run->TakeStretch(unwatched);
      ASSERT_EQ(stretch.end_step(), run->next_step());
      ASSERT_TRUE(Same(stretch, Advance(Until(stretch.end_step(), task))));
      task = After(stretch, task);
    }
    EXPECT_TRUE(task.states(0) == whole.states(0));
  }
}

TEST_P(Course, AMalformedResultChangesNothing) {
  const v1::BlockTask task = Task();
  const auto run = Spread(task);
  while (!run->finished()) {
    const int64_t items = run->BeginRound();
    const std::string result = Compute(run->Cut(0, items));
    ASSERT_EQ(run->Accept(0, items, result), absl::OkStatus());
    EXPECT_FALSE(run->Accept(0, items, "").ok());
    EXPECT_FALSE(run->Accept(0, items, result.substr(0, result.size() - 1)).ok());
    EXPECT_FALSE(run->Accept(0, items - 1, result).ok());
    EXPECT_FALSE(run->Accept(1, items, result).ok());
    run->EndRound();
  }
  Watch unwatched;
  EXPECT_TRUE(Same(*run->TakeStretch(unwatched), Advance(task)));
}

TEST(Seeds, NoTwoRunsAreAlike) {
  std::set<std::string> hashes;
  v1::BlockTask task = QuickTask("population: 4 generations: 0", 3);
  for (const uint64_t seed : {1, 2, 3}) {
    task.set_seed(seed);
    const std::string all = Advance(task).hashes();
    for (int i = 0; i < 3; ++i) hashes.insert(all.substr(i * CourseHash::kSize, CourseHash::kSize));
  }
  EXPECT_EQ(hashes.size(), 9);
}

TEST(Pieces, SendEachParentOnceAndNoChild) {
  const auto run = Spread(QuickTask("population: 200"));
  Random random({}, 0);
  PlayRound(*run, random);
  v1::PopulationPiece piece;
  ASSERT_TRUE(piece.ParseFromString(run->Cut(0, run->BeginRound()).items()));
  constexpr size_t kGenomeBytes = 25 + 297 * 4;
  std::set<std::string> parents;
  for (size_t at = 0; at < piece.trials().parents().size(); at += kGenomeBytes) {
    EXPECT_TRUE(parents.insert(piece.trials().parents().substr(at, kGenomeBytes)).second);
  }
  EXPECT_LT(parents.size(), 130);
}

TEST(Pieces, AnImpossibleOutcomeIsRefused) {
  const auto run = Spread(QuickTask("population: 4"));
  run->BeginRound();
  const auto accepts = [&](float fitness, uint32_t code, size_t cells = 25) {
    v1::TrialsResult result;
    result.set_new_structures(std::string(cells, 3));
    result.add_fitness(fitness);
    result.add_codes(code);
    return run->Accept(0, 1, result.SerializeAsString()).ok();
  };
  EXPECT_TRUE(accepts(3, 0));
  EXPECT_TRUE(accepts(-100, 1));
  EXPECT_FALSE(accepts(3, 1));
  EXPECT_FALSE(accepts(3, 0, 24));
  EXPECT_FALSE(accepts(NAN, 0));
  EXPECT_FALSE(accepts(INFINITY, 0));
  EXPECT_FALSE(accepts(3, 8));
}

TEST(Rows, AreThoseOfTheRecordedSteps) {
  v1::BlockTask task = QuickTask("population: 5 generations: 11");
  const v1::EvolutionRecord::Run all = Advance(task).evolution().runs(0);
  task.mutable_record()->set_every(4);
  const v1::EvolutionRecord::Run some =
      Advance(After(Advance(Until(2, task)), task)).evolution().runs(0);
  const std::vector<int64_t> steps = RecordedSteps(2, 12, 4);
  ASSERT_EQ(some.mean_fitness_size(), steps.size());
  for (int row = 0; row < some.mean_fitness_size(); ++row) {
    EXPECT_EQ(some.mean_fitness(row), all.mean_fitness(steps[row]));
  }
}

struct TestWatch : Watch {
  bool Pulse() override { return --pulses > 0; }
  bool BudgetSpent() override { return done >= budget; }
  void AddDone(int64_t amount) override { done += amount; }

  int64_t pulses = INT64_MAX;
  int64_t budget = INT64_MAX;
  int64_t done = 0;
};

TEST(Watching, ASpentBudgetEndsTheStretchEarly) {
  const v1::BlockTask task = QuickTask("population: 6", 2);
  TestWatch watch;
  watch.budget = 6;
  const v1::TaskResult result = EvolutionSimulator().Advance(task, watch).value();
  EXPECT_TRUE(Same(result.stretch(), Advance(Until(4, task))));
  EXPECT_EQ(watch.done, 6);
  EXPECT_EQ(result.work(), 2 * (6 + 3 * 4));
  EXPECT_FALSE(result.stretch().evolution().runs(0).best().has_fine_fitness());
}

TEST(Watching, ATaskCanBeCancelledAtAnyPulse) {
  const v1::BlockTask task = QuickTask("population: 4 generations: 1");
  TestWatch counter;
  ASSERT_TRUE(EvolutionSimulator().Advance(task, counter).ok());
  for (int64_t pulses = 1; pulses <= INT64_MAX - counter.pulses; ++pulses) {
    TestWatch watch;
    watch.pulses = pulses;
    EXPECT_TRUE(absl::IsCancelled(EvolutionSimulator().Advance(task, watch).status()));
  }
}

class Stored : public testing::Test {
 protected:
  absl::Status Resume(const std::string& state) const {
    v1::BlockTask task = After(start_, task_);
    task.set_states(0, state);
    return EvolutionSimulator().Spread(task).status();
  }

  // With a checksum that is right for the changed state.
  absl::Status ResumeChanged(const std::function<void(v1::PopulationState&)>& change) const {
    const std::string& bytes = start_.states(0);
    v1::PopulationState state;
    EXPECT_TRUE(state.ParseFromString(bytes.substr(0, bytes.size() - CourseHash::kSize)));
    change(state);
    CourseHash checksum;
    checksum.Add(state.SerializeAsString());
    return Resume(state.SerializeAsString().append(checksum.bytes()));
  }

  v1::BlockTask task_ = QuickTask("population: 4 generations: 9");
  v1::Stretch start_ = Advance(Until(5, task_));
};

TEST_F(Stored, ADamagedStateIsRefused) {
  EXPECT_EQ(Resume(start_.states(0)), absl::OkStatus());
  EXPECT_FALSE(Resume("").ok());
  for (size_t at = 0; at < start_.states(0).size(); at += 97) {
    std::string state = start_.states(0);
    state[at] ^= 1;
    EXPECT_EQ(Resume(state).message(), "the state of replicate 0: it is damaged");
  }
}

TEST_F(Stored, AnImpossibleStateIsRefused) {
  using State = v1::PopulationState;
  static constexpr auto kMember = [](State& s) { return s.mutable_islands(0)->mutable_members(1); };
  EXPECT_EQ(ResumeChanged([](State&) {}), absl::OkStatus());
  const std::vector<std::function<void(State&)>> changes = {
      [](State& s) { s.set_version(2); },
      [](State& s) { s.set_replicate(1); },
      [](State& s) { s.set_next_generation(4); },
      [](State& s) { s.clear_hash(); },
      [](State& s) { s.add_islands(); },
      [](State& s) { s.mutable_trials()->set_invalid_3(1000); },
      [](State& s) { s.mutable_islands(0)->mutable_members()->RemoveLast(); },
      [](State& s) { s.mutable_islands(0)->mutable_ancestors(0)->set_previous(1); },
      [](State& s) { s.mutable_islands(0)->mutable_best()->set_fitness(NAN); },
      [](State& s) { kMember(s)->mutable_genome()->pop_back(); },
      [](State& s) { kMember(s)->mutable_genome()->at(3) = 5; },
      [](State& s) { kMember(s)->mutable_genome()->replace(25, 4, 4, '\xff'); },
      [](State& s) { kMember(s)->set_lineage(1000); },
  };
  for (size_t i = 0; i < changes.size(); ++i) EXPECT_FALSE(ResumeChanged(changes[i]).ok()) << i;
}

TEST(Records, AnImpossibleOneIsRefused) {
  using Run = v1::EvolutionRecord::Run;
  const v1::BlockTask task = QuickTask("algorithm: MAP_ELITES population: 8 generations: 3");
  const v1::Stretch stretch = Advance(task);
  const std::vector<std::function<void(Run&)>> changes = {
      [](Run& r) { r.add_diverged(0); },
      [](Run& r) { r.set_inverted(1, 9); },
      [](Run& r) { r.set_evaluations(1, 7); },
      [](Run& r) { r.set_mean_fitness(1, NAN); },
      [](Run& r) { r.set_best_fitness(1, 1000); },
      [](Run& r) { r.set_best_so_far(1, 1000); },
      [](Run& r) { r.clear_best(); },
      [](Run& r) { r.clear_trials(); },
      [](Run& r) { r.clear_archive(); },
      [](Run& r) { r.mutable_archive(0)->set_x(10); },
      [](Run& r) { r.mutable_archive()->SwapElements(0, 1); },
      [](Run& r) { r.mutable_archive(0)->mutable_creature()->add_weights(0); },
      [](Run& r) { r.mutable_first()->set_generation(1); },
      [](Run& r) { r.mutable_best()->clear_fine_fitness(); },
      [](Run& r) { r.mutable_best()->mutable_creature()->mutable_body()->set_width(1000); },
      [](Run& r) { r.mutable_best()->mutable_lineage(0)->clear_body(); },
  };
  for (size_t i = 0; i < changes.size(); ++i) {
    v1::Stretch changed = stretch;
    changes[i](*changed.mutable_evolution()->mutable_runs(0));
    EXPECT_FALSE(CheckRecordOf(task, changed).ok()) << i;
  }
  EXPECT_FALSE(CheckRecordOf(task, v1::Stretch()).ok());
}

}  // namespace
}  // namespace deme::evolution
