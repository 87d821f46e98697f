// The generation loop with a genome that is no creature: a list of numbers, of any length.

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <numeric>
#include <string>
#include <vector>

#include "core/base/refusal.h"
#include "core/population/run.h"
#include "core/population/simulator.h"

namespace deme::population {
namespace {

using Numbers = std::vector<double>;

std::string BytesOf(const Numbers& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double)};
}

Numbers NumbersIn(std::string_view bytes) {
  Numbers numbers(bytes.size() / sizeof(double));
  std::memcpy(numbers.data(), bytes.data(), numbers.size() * sizeof(double));
  return numbers;
}

double Sum(const Numbers& numbers) { return std::accumulate(numbers.begin(), numbers.end(), 0.0); }

// Draws around a mean that follows the best, with a step that shrinks. Members cannot tell either.
class Strategy final : public search::Search {
 public:
  Strategy(const search::Settings& settings, std::vector<search::Member> members)
      : Search(settings, std::move(members)) {}

  std::vector<search::Request> Ask(int64_t generation, Random& random) override {
    std::vector<search::Request> requests = Search::Ask(generation, random);
    for (search::Request& request : requests) {
      request.proposal = BytesOf({mean_ + step_ * random.Normal()});
    }
    return requests;
  }

  void Admit(std::vector<search::Member> migrants) override { members_.back() = migrants.front(); }
  std::string State() const override { return BytesOf({mean_, step_}); }
  bool Restore(std::string_view state) override {
    if (state.size() != 2 * sizeof(double)) return false;
    mean_ = NumbersIn(state)[0];
    step_ = NumbersIn(state)[1];
    return true;
  }

 private:
  std::vector<uint32_t> ChooseParents(int64_t, Random&) const override { return {}; }
  void Select(std::vector<search::Member> offspring) override {
    members_ = std::move(offspring);
    for (const search::Member& best : Best(1))
      mean_ = (mean_ + NumbersIn(best.genotype->genome())[0]) / 2;
    step_ *= 0.8;
  }

  double mean_ = 0;
  double step_ = 4;
};

struct Variant {
  bool own_algorithm = false;
  bool learns = false;
  uint32_t islands = 1;
};

// The numbers should add up to 3. Every fitness is far below -100, and needs more than 32 bits.
class SumProblem final : public Problem {
 public:
  explicit SumProblem(Variant variant) : variant_(variant) { plan_.islands = variant.islands; }

  static double FitnessOf(const Numbers& numbers) { return -1000 - std::abs(Sum(numbers) - 3); }

  const Plan& plan() const override { return plan_; }
  std::unique_ptr<search::Search> MakeSearch(std::vector<search::Member> members) const override {
    if (!variant_.own_algorithm) return Problem::MakeSearch(std::move(members));
    return std::make_unique<Strategy>(plan_.search, std::move(members));
  }

  std::string Founder(const Birth& birth) const override {
    return BytesOf({birth.Stream(1).Normal()});
  }
  std::string Child(std::string_view parent, const Birth& birth) const override {
    Random random = birth.Stream(1);
    Numbers numbers = NumbersIn(parent);
    if (random.Chance(0.2)) numbers.push_back(0);
    numbers.back() += std::ldexp(random.Normal(), -static_cast<int>(random.Below(8)));
    return BytesOf(numbers);
  }

  absl::Status CheckGenome(std::string_view genome) const override {
    return genome.empty() || genome.size() % sizeof(double) != 0 ? Refusal("not numbers")
                                                                 : absl::OkStatus();
  }
  absl::Status CheckStructure(std::string_view) const override { return absl::OkStatus(); }

  absl::StatusOr<std::vector<Evaluation>> Evaluate(std::span<const Candidate> candidates,
                                                   Watch&) override {
    std::vector<Evaluation> evaluations;
    for (const auto& [genome, birth, novel] : candidates) {
      Numbers numbers = NumbersIn(genome);
      Evaluation& evaluation = evaluations.emplace_back();
      if (variant_.learns) {
        numbers.front() += (3 - Sum(numbers)) / 4;
        evaluation = {.extra_trials = 2, .changed_genome = BytesOf(numbers)};
      }
      evaluation.fitness = FitnessOf(numbers);
      evaluation.invalid = birth.Stream(2).Chance(0.3) ? 2 : 0;
    }
    return evaluations;
  }

  // The record is each row's best, then the champion's fitness from its genome, then the trials.
  void AddRow(int, const GenerationSummary& summary, v1::Stretch& stretch) const override {
    Add(summary.best, stretch);
  }
  absl::Status FinishRecord(std::span<const Run> runs, v1::Stretch& stretch, Watch&) override {
    Add(FitnessOf(NumbersIn(runs[0].champions().best.individual->genome())), stretch);
    Add(static_cast<double>(runs[0].counts().trials()), stretch);
    return absl::OkStatus();
  }

 private:
  static void Add(double value, v1::Stretch& stretch) {
    if (stretch.plain().runs().empty()) stretch.mutable_plain()->add_runs()->add_series();
    stretch.mutable_plain()->mutable_runs(0)->mutable_series(0)->add_values(value);
  }

  Variant variant_;
  Plan plan_ = {.search = {.population = 16},
                .migration_interval = 4,
                .migrants = 1,
                .last_generation = 40,
                .genome_bytes = sizeof(double)};
};

class SumSimulator final : public SearchSimulator {
 public:
  explicit SumSimulator(Variant variant) : variant_(variant) {}

  std::unique_ptr<Problem> MakeProblem(const v1::Model&) const override {
    return std::make_unique<SumProblem>(variant_);
  }
  absl::Status Validate(const v1::Model&) const override { return absl::OkStatus(); }
  absl::Status CheckRecord(const v1::Model&, const v1::Record&, const v1::Stretch&) const override {
    return absl::OkStatus();
  }

 private:
  Variant variant_;
};

class AnyGenome : public testing::TestWithParam<Variant> {
 protected:
  static v1::BlockTask Task(int64_t end_step, const v1::Stretch& after = {}) {
    v1::BlockTask task;
    task.mutable_block()->set_runs(1);
    task.set_first_step(after.end_step());
    *task.mutable_states() = after.states();
    task.set_end_step(end_step);
    return task;
  }

  v1::TaskResult Advance(const v1::BlockTask& task) {
    return simulator_.Advance(task, watch_).value();
  }

  SumSimulator simulator_{GetParam()};
  Watch watch_;
};

INSTANTIATE_TEST_SUITE_P(Searches, AnyGenome,
                         testing::Values(Variant{}, Variant{.islands = 3}, Variant{.learns = true},
                                         Variant{.learns = true, .islands = 2},
                                         Variant{.own_algorithm = true},
                                         Variant{.own_algorithm = true, .islands = 2}),
                         [](const auto& test) { return std::to_string(test.index); });

TEST_P(AnyGenome, FindsTheOptimumAndCountsEveryTrial) {
  const v1::TaskResult result = Advance(Task(41));
  const auto& values = result.stretch().plain().runs(0).series(0).values();
  const double champion = values[41];
  EXPECT_NEAR(champion, -1000, 1e-3);
  EXPECT_EQ(champion, *std::max_element(values.begin(), values.begin() + 41));

  const int candidates = 16 + 40 * (GetParam().own_algorithm ? 16 : 14);
  EXPECT_EQ(values[42], candidates * GetParam().islands * (GetParam().learns ? 3 : 1));
  EXPECT_EQ(result.work(), values[42]);
}

TEST_P(AnyGenome, CarriesOnFromACheckpoint) {
  const v1::Stretch whole = Advance(Task(20)).stretch();
  for (const int stop : {1, 5, 6}) {
    const v1::Stretch rest = Advance(Task(20, Advance(Task(stop)).stretch())).stretch();
    EXPECT_EQ(rest.hashes(), whole.hashes());
    EXPECT_TRUE(rest.states(0) == whole.states(0));
  }
}

TEST_P(AnyGenome, IsTheSameWhenSpread) {
  const std::unique_ptr<SpreadRun> run = simulator_.Spread(Task(20)).value();
  Random random({}, 0);
  while (!run->finished()) {
    const int64_t items = run->BeginRound();
    for (int64_t first = 0, count = 0; first < items; first += count) {
      count = 1 + random.Below(items - first);
      const v1::TaskResult result = simulator_.ComputePiece(run->Cut(first, count), watch_).value();
      ASSERT_EQ(run->Accept(first, count, result.piece()), absl::OkStatus());
    }
    run->EndRound();
  }
  EXPECT_TRUE(run->TakeStretch(watch_)->SerializeAsString() ==
              Advance(Task(20)).stretch().SerializeAsString());
}

}  // namespace
}  // namespace deme::population
