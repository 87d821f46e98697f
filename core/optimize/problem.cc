#include "core/optimize/problem.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <set>
#include <utility>

#include "core/base/refusal.h"
#include "core/base/unicode.h"
#include "core/optimize/trial.h"
#include "core/population/run.h"

namespace deme::optimize {
namespace {

using population::Evaluation;
using Row = std::vector<double>;

// A search is given up once it has tried this many candidates, if every one has failed.
constexpr uint64_t kFailuresOfHopelessSearch = 200;

const search::RealSearch& SearchOf(const population::Run& run) {
  return static_cast<const search::RealSearch&>(run.islands().front().search());
}

// A note may come from any worker, and a record's texts must be UTF-8.
std::string CauseOf(const search::Member& failed) {
  const std::string& note = population::Individual::Of(failed).note();
  return IsUtf8(note) ? StartOf(note, kMaxCauseBytes) : "unknown";
}

// Of the valid candidates that are evaluated together, the best has its course as its note.
void KeepCourse(const search::Member& best, v1::SearchRecord& record) {
  record.clear_best_course();
  for (const double value : search::Unpacked(population::Individual::Of(best).note()))
    record.add_best_course(std::isfinite(value) ? value : search::kNoFitness);
}

class KeySearch final : public population::Problem {
 public:
  KeySearch(v1::Model settings, Headway* headway)
      : settings_(std::move(settings)),
        study_(settings_.optimize()),
        trials_(settings_, study_),
        headway_(headway) {
    plan_.search.population = study_.search().population;
    plan_.last_generation = settings_.optimize().generations();
    plan_.genome_bytes = study_.row_size() * sizeof(double);
  }

  const population::Plan& plan() const override { return plan_; }
  std::unique_ptr<search::Search> MakeSearch(std::vector<search::Member> members) const override {
    return search::RealSearch::Create(study_.search(), std::move(members));
  }

  // These searches propose every genome themselves, so only a stray piece asks for one.
  std::string Founder(const population::Birth& /*birth*/) const override {
    return search::Packed(Row(study_.dimensions(), 0.5));
  }
  std::string Child(std::string_view parent, const population::Birth& /*birth*/) const override {
    return std::string(parent);
  }

  absl::Status CheckGenome(std::string_view genome) const override {
    const Row numbers = search::Unpacked(genome);
    bool fits = genome.size() == study_.dimensions() * sizeof(double) ||
                genome.size() == plan_.genome_bytes;
    for (size_t i = 0; i < numbers.size(); ++i) {
      fits &=
          i < study_.dimensions() ? numbers[i] >= 0 && numbers[i] <= 1 : std::isfinite(numbers[i]);
    }
    return fits ? absl::OkStatus() : Refusal("a candidate does not fit the factors");
  }
  absl::Status CheckStructure(std::string_view structure) const override {
    return structure.empty() ? absl::OkStatus() : Refusal("a candidate has no structure");
  }

  absl::StatusOr<std::vector<Evaluation>> Evaluate(
      std::span<const population::Candidate> candidates, Watch& watch) override {
    std::vector<Evaluation> evaluations;
    double fittest = -std::numeric_limits<double>::infinity();
    std::optional<size_t> leader;
    for (const population::Candidate& candidate : candidates) {
      Headway::Verdict scores = Measure(candidate, fittest, watch);
      if (absl::IsOutOfRange(scores.status())) {
        const std::string cause = MessageOf(scores.status());
        evaluations.push_back({.invalid = 1, .note = StartOf(cause, kMaxCauseBytes)});
        continue;
      }
      DEME_RETURN_IF_ERROR(scores.status());
      const size_t goals = std::min(scores->size(), study_.goals().size());
      std::string course = search::Packed(std::span(*scores).subspan(goals));
      scores->resize(goals);
      for (size_t i = 0; i < scores->size(); ++i) (*scores)[i] = goal(i).Flipped((*scores)[i]);
      if (scores->front() > fittest) {
        if (leader) std::string().swap(evaluations[*leader].note);
        leader = evaluations.size();
        fittest = scores->front();
      }
      Evaluation& evaluation = evaluations.emplace_back(
          Evaluation{.fitness = scores->front(), .note = std::move(course)});
      if (scores->size() > 1)
        evaluation.changed_genome = std::string(candidate.genome) + search::Packed(*scores);
    }
    return evaluations;
  }

  void AddGeneration(const population::Run& run, v1::Stretch& stretch) override {
    v1::SearchRecord& record = *stretch.mutable_search();
    for (const search::Member& candidate : SearchOf(run).newest()) {
      if (!candidate.valid()) {
        v1::SearchRecord::Failure& failure = *record.add_failures();
        failure.set_candidate(record.candidates_size() / study_.row_size());
        failure.set_cause(CauseOf(candidate));
      }
      if (candidate.genotype == run.champions().best.individual) KeepCourse(candidate, record);
      const Row row = RowOf(SearchOf(run), candidate);
      record.mutable_candidates()->Add(row.begin(), row.end());
    }
    // Decided here, so that it does not depend on where stretches end.
    const uint64_t tried = run.counts().candidates;
    if (!hopeless_.ok() || run.champions().best.individual) return;
    if (tried < kFailuresOfHopelessSearch && run.next_generation() <= plan_.last_generation) return;
    hopeless_ = absl::OutOfRangeError(absl::StrCat(
        "all ", tried,
        " candidates failed, the last with: ", CauseOf(SearchOf(run).newest().back())));
  }

  void AddRow(int /*run*/, const population::GenerationSummary& summary,
              v1::Stretch& stretch) const override {
    stretch.mutable_search()->add_best_values(ValueOf(0, summary.best_so_far));
    stretch.mutable_search()->add_mean_values(ValueOf(0, summary.mean()));
  }

  absl::Status FinishRecord(std::span<const population::Run> runs, v1::Stretch& stretch,
                            Watch& /*watch*/) override {
    DEME_RETURN_IF_ERROR(hopeless_);
    const population::Run& run = runs.front();
    v1::SearchRecord& record = *stretch.mutable_search();
    record.set_failed_so_far(run.counts().invalid[0]);
    const population::Champion champion = run.champions().best;
    if (!champion.individual) return absl::OkStatus();
    std::vector<search::Member> best = {{champion.individual, champion.fitness}};
    if (study_.goals().size() > 1) best = SearchOf(run).Front();
    // Points that round to the same whole numbers are one candidate.
    std::set<Row> seen;
    for (const search::Member& member : best) {
      const Row row = RowOf(SearchOf(run), member);
      if (seen.insert(row).second) record.mutable_best()->Add(row.begin(), row.end());
    }
    return absl::OkStatus();
  }

 private:
  const Goal& goal(size_t index) const { return study_.goals()[index]; }

  // The champion is the first of equals, so a candidate's course need travel only if it beats the
  // `fittest` before it.
  Headway::Verdict Measure(const population::Candidate& candidate, double fittest, Watch& watch) {
    const auto measure = [&](Tally& tally, const std::function<bool()>& goes_on) {
      Headway::Verdict scores = trials_.Measure(study_.ValuesAt(search::Unpacked(candidate.genome)),
                                                candidate.birth.run, tally, goes_on, watch);
      if (scores.ok() && goal(0).Flipped(scores->front()) <= fittest)
        scores->resize(study_.goals().size());
      return scores;
    };
    if (headway_ != nullptr) return headway_->Next(measure);
    Tally tally;
    Headway::Verdict verdict = measure(tally, [] { return true; });
    return absl::IsAborted(verdict.status()) ? absl::OutOfRangeError(verdict.status().message())
                                             : verdict;
  }

  // Every NaN in a record has the same bits.
  double ValueOf(size_t index, double fitness) const {
    return std::isfinite(fitness) ? goal(index).Flipped(fitness) : search::kNoFitness;
  }

  Row RowOf(const search::RealSearch& search, const search::Member& member) const {
    Row row = study_.ValuesAt(search.PointOf(member));
    for (const double fitness : search.ObjectivesOf(member)) {
      row.push_back(ValueOf(row.size() - study_.dimensions(), fitness));
    }
    row.resize(study_.row_size(), search::kNoFitness);
    return row;
  }

  v1::Model settings_;
  Study study_;
  Trials trials_;
  Headway* headway_;
  population::Plan plan_;
  absl::Status hopeless_;
};

}  // namespace

std::unique_ptr<population::Problem> MakeProblem(const v1::Model& settings, Headway* headway) {
  return std::make_unique<KeySearch>(settings, headway);
}

}  // namespace deme::optimize
