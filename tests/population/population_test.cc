// The generation loop with a genome that is no creature: a list of numbers, of any length.

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <numeric>
#include <set>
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
  // Then it has noise, retrials, a shortlist, a peak, measures and finals.
  bool is_checked = false;
  uint64_t max_steps = 0;
  search::Algorithm algorithm = search::Algorithm::kGa;
};

// What a problem was asked to do, and what its last record was made from.
struct Log {
  struct Trial {
    Birth birth;
    std::string genome;
    Evaluation evaluation;
  };

  std::vector<Trial> trials;
  int examinees = 0;
  std::vector<double> shortlist;
  std::vector<double> members;
  double peak = 0;
  uint64_t peak_trial = 0;
};

// The numbers should add up to 3. Every fitness is far below -100, and needs more than 32 bits.
class SumProblem final : public Problem {
 public:
  SumProblem(Variant variant, Log& log) : variant_(variant), log_(log) {
    plan_.islands = variant.islands;
    plan_.max_steps = variant.max_steps;
    plan_.search.algorithm = variant.algorithm;
    plan_.search.niches = 5;
    if (!variant.is_checked) return;
    plan_.search.retrials = 2;
    plan_.shortlist = 5;
    plan_.measures = 1;
  }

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
    for (const auto& [genome, birth, novel, headway] : candidates) {
      Numbers numbers = NumbersIn(genome);
      Evaluation& evaluation = evaluations.emplace_back();
      if (variant_.learns) {
        numbers.front() += (3 - Sum(numbers)) / 4;
        evaluation = {.extra_trials = 2, .changed_genome = BytesOf(numbers)};
      }
      evaluation.fitness = FitnessOf(numbers);
      evaluation.invalid = birth.Stream(2).Chance(0.3) ? 2 : 0;
      evaluation.steps = 1 + birth.Stream(3).Below(20);
      if (evaluation.valid()) evaluation.niche = numbers.size() % plan_.search.niches;
      if (variant_.is_checked) {
        evaluation.fitness += birth.Stream(4).Normal();
        evaluation.peak = {birth.Stream(5).Normal(), birth.Stream(6).Bits()};
        evaluation.measures = {static_cast<float>(numbers.size())};
      }
      log_.trials.push_back({birth, std::string(genome), evaluation});
    }
    return evaluations;
  }

  // The shortlist is scored without noise, and then the winner is scored twice over.
  std::vector<Exam> NextExams(const Run& run) const override {
    std::vector<Exam> exams;
    if (run.exams().empty()) {
      for (const Champion& entrant : run.Shortlist()) exams.push_back({entrant, 1});
    } else if (run.exams().back().kind == 1) {
      const auto score = [](const Exam& exam) { return NumbersIn(exam.verdict)[0]; };
      exams.push_back({std::ranges::max_element(run.exams(), {}, score)->entrant, 2});
    }
    return exams;
  }
  absl::StatusOr<std::vector<std::string>> Examine(std::span<const Examinee> examinees,
                                                   Watch&) override {
    std::vector<std::string> verdicts;
    for (const Examinee& one : examinees)
      verdicts.push_back(
          BytesOf({static_cast<double>(one.kind) * FitnessOf(NumbersIn(one.genome))}));
    log_.examinees += static_cast<int>(examinees.size());
    return verdicts;
  }
  absl::Status CheckVerdict(uint64_t, std::string_view verdict) const override {
    return verdict.size() == sizeof(double) ? absl::OkStatus() : Refusal("not a number");
  }

  // The record is each row's best, then the champion's fitness from its genome, then the trials,
  // and then any verdicts.
  void AddRow(int, const GenerationSummary& summary, v1::Stretch& stretch) const override {
    Add(summary.best, stretch);
  }
  absl::Status FinishRecord(std::span<const Run> runs, v1::Stretch& stretch, Watch&) override {
    Add(FitnessOf(NumbersIn(runs[0].champions().best.individual->genome())), stretch);
    Add(static_cast<double>(runs[0].counts().trials()), stretch);
    for (const Exam& exam : runs[0].exams()) Add(NumbersIn(exam.verdict)[0], stretch);
    log_.shortlist = log_.members = {};
    for (const Champion& one : runs[0].Shortlist()) log_.shortlist.push_back(one.fitness);
    for (const search::Member& member : runs[0].Members()) {
      log_.members.push_back(member.fitness);
      const auto size = static_cast<float>(NumbersIn(member.genotype->genome()).size());
      EXPECT_EQ(Individual::Of(member).measures(), std::vector<float>(plan_.measures, size));
    }
    log_.peak = runs[0].peak().fitness;
    log_.peak_trial = runs[0].peak().trial;
    return absl::OkStatus();
  }

 private:
  static void Add(double value, v1::Stretch& stretch) {
    if (stretch.plain().runs().empty()) stretch.mutable_plain()->add_runs()->add_series();
    stretch.mutable_plain()->mutable_runs(0)->mutable_series(0)->add_values(value);
  }

  Variant variant_;
  Log& log_;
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
    return std::make_unique<SumProblem>(variant_, log);
  }
  absl::Status Validate(const v1::Model&) const override { return absl::OkStatus(); }
  absl::Status CheckRecord(const v1::Model&, const v1::Record&, const v1::Stretch&) const override {
    return absl::OkStatus();
  }

  mutable Log log;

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

  // In pieces of random sizes, which another simulator computes.
  v1::Stretch Spread(const v1::BlockTask& task) {
    const SumSimulator worker(GetParam());
    const std::unique_ptr<SpreadRun> run = simulator_.Spread(task).value();
    Random random({}, 0);
    while (!run->finished()) {
      const int64_t items = run->BeginRound();
      for (int64_t first = 0, count = 0; first < items; first += count) {
        count = 1 + random.Below(items - first);
        const v1::TaskResult result = worker.ComputePiece(run->Cut(first, count), watch_).value();
        EXPECT_EQ(run->Accept(first, count, result.piece()), absl::OkStatus());
      }
      run->EndRound();
    }
    return run->TakeStretch(watch_).value();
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
  EXPECT_TRUE(Spread(Task(20)).SerializeAsString() ==
              Advance(Task(20)).stretch().SerializeAsString());
}

class Checked : public AnyGenome {};

INSTANTIATE_TEST_SUITE_P(
    Searches, Checked,
    testing::Values(Variant{.is_checked = true}, Variant{.islands = 3, .is_checked = true},
                    Variant{.is_checked = true, .max_steps = 3000},
                    Variant{.learns = true, .islands = 3, .is_checked = true, .max_steps = 9000},
                    Variant{.islands = 4,
                            .is_checked = true,
                            .max_steps = 9000,
                            .algorithm = search::Algorithm::kAfpo},
                    Variant{.islands = 2,
                            .is_checked = true,
                            .max_steps = 1,
                            .algorithm = search::Algorithm::kMapElites},
                    Variant{.is_checked = true, .algorithm = search::Algorithm::kMapElites}),
    [](const auto& test) { return std::to_string(test.index); });

TEST_P(Checked, HasTheSameFinalsOnWorkersAndLeavesNoneToTheCoordinator) {
  const v1::Stretch spread = Spread(Task(41));
  EXPECT_EQ(simulator_.log.examinees, 0);
  EXPECT_TRUE(spread.SerializeAsString() == Advance(Task(41)).stretch().SerializeAsString());
  EXPECT_EQ(simulator_.log.examinees, simulator_.log.shortlist.size() + 1);
}

TEST_P(Checked, EndsWithTheFirstGenerationThatUsesUpItsBudget) {
  const v1::Stretch stretch = Advance(Task(41)).stretch();
  uint64_t all = 0;
  uint64_t before_last = 0;
  for (const Log::Trial& trial : simulator_.log.trials) {
    all += trial.evaluation.steps;
    if (trial.birth.generation + 1 < stretch.end_step()) before_last += trial.evaluation.steps;
  }
  const uint64_t budget = GetParam().max_steps;
  EXPECT_EQ(stretch.spent(), budget > 0 ? all : 0);
  EXPECT_EQ(stretch.end_step() == 41, budget == 0);
  EXPECT_TRUE(budget == 0 || (before_last < budget && budget <= all));
  EXPECT_FALSE(simulator_.Advance(Task(41, stretch), watch_).ok());
}

TEST_P(Checked, ARaisedBudgetGivesWhatAFreshRunDoes) {
  Variant variant = GetParam();
  variant.max_steps += 1000;
  const v1::Stretch start = SumSimulator(variant).Advance(Task(41), watch_)->stretch();
  variant.max_steps += 2000;
  const v1::Stretch rest = SumSimulator(variant).Advance(Task(41, start), watch_)->stretch();
  const v1::Stretch fresh = SumSimulator(variant).Advance(Task(41), watch_)->stretch();
  EXPECT_EQ(rest.end_step(), fresh.end_step());
  EXPECT_EQ(rest.spent(), fresh.spent());
  EXPECT_TRUE(rest.states(0) == fresh.states(0));
}

TEST_P(Checked, KeepsThePeakAndTheFittestOfAllTrials) {
  Advance(Task(41));
  const Log& log = simulator_.log;
  const auto peak_of = [](const Log::Trial& trial) { return trial.evaluation.peak.score; };
  const Evaluation::Peak peak = std::ranges::max(log.trials, {}, peak_of).evaluation.peak;
  EXPECT_EQ(log.peak, peak.score);
  EXPECT_EQ(log.peak_trial, peak.trial);

  std::multiset<double, std::greater<>> firsts;
  for (const auto& [birth, genome, evaluation] : log.trials) {
    const bool has_elites = GetParam().algorithm == search::Algorithm::kGa && birth.generation > 0;
    if (evaluation.valid() && birth.index < (has_elites ? 14 : 16))
      firsts.insert(evaluation.fitness);
  }
  // A retrial may have bettered a score, and islands share the places.
  EXPECT_TRUE(std::ranges::is_sorted(log.shortlist, std::greater()));
  auto first = firsts.begin();
  for (int place = 0; place < (GetParam().islands == 1 ? 5 : 2); ++place)
    EXPECT_GE(log.shortlist.at(place), *first++);
}

TEST(Retrials, LeaveNoEliteWithAnOldScore) {
  const SumSimulator simulator({.is_checked = true});
  v1::BlockTask task;
  task.mutable_block()->set_runs(1);
  task.set_end_step(30);
  Watch watch;
  ASSERT_TRUE(simulator.Advance(task, watch).ok());
  std::set<double> latest;
  std::set<std::string> earlier_genomes;
  int tried_again = 0;
  for (const auto& [birth, genome, evaluation] : simulator.log.trials) {
    if (birth.generation == 29) latest.insert(evaluation.fitness);
    if (birth.generation == 28) earlier_genomes.insert(genome);
    if (birth.generation == 29 && earlier_genomes.contains(genome)) ++tried_again;
  }
  EXPECT_EQ(tried_again, 2);
  for (const double fitness : simulator.log.members)
    EXPECT_TRUE(std::isnan(fitness) || latest.contains(fitness));
}

}  // namespace
}  // namespace deme::population
