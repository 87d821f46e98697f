#include "core/population/rehearsal.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <vector>

#include "core/population/pausing.h"

namespace deme::population {
namespace {

// A problem need not count steps.
double EffortOf(const Evaluation& evaluation) {
  return static_cast<double>(std::max<uint64_t>(1, evaluation.steps));
}

// Stands in for a problem's trials. Novel candidates and others are sampled apart, since it may be
// that only the first train.
class Understudy {
 public:
  Understudy(Problem& problem, Watch& watch) : problem_(problem), watch_(watch) {}

  absl::StatusOr<std::vector<Evaluation>> Play(const Brood& brood) {
    std::vector<Evaluation> evaluations;
    for (const std::shared_ptr<Individual>& one : brood) {
      const bool is_novel = one->IsNovel();
      std::vector<Evaluation>& sample = samples_[is_novel ? 1 : 0];
      if (sample.empty()) {
        Brood alike;
        std::ranges::copy_if(brood, std::back_inserter(alike),
                             [&](const auto& other) { return other->IsNovel() == is_novel; });
        DEME_RETURN_IF_ERROR(Sample(alike, sample));
      }
      Evaluation& evaluation = evaluations.emplace_back(sample[evaluations.size() % sample.size()]);
      evaluation.innovative = is_novel && one->parent() != nullptr;
      if (evaluation.valid()) evaluation.niche = evaluations.size() % problem_.plan().search.niches;
      whole_effort_ += EffortOf(evaluation);
    }
    return evaluations;
  }

  double share() const { return timed_effort_ / whole_effort_; }

 private:
  // Only the first sample is timed, and has more than one set of lanes.
  absl::Status Sample(std::span<const std::shared_ptr<Individual>> rest,
                      std::vector<Evaluation>& sample) {
    const Plan& plan = problem_.plan();
    const bool is_timed = timed_effort_ == 0;
    do {
      const auto taken = rest.first(std::min<size_t>(rest.size(), plan.lanes));
      rest = rest.subspan(taken.size());
      const Brood some(taken.begin(), taken.end());
      Pausing pausing({}, is_timed && plan.learns ? some.size() : 0, watch_);
      const auto evaluations = Evaluate(some, problem_, pausing, pausing.headways());
      if (pausing.has_paused()) {
        sample.push_back(WhenTrained(*some.front(), pausing.headways().front()));
        timed_effort_ += EffortOf(sample.back()) * pausing.headways().front().share;
        break;
      }
      DEME_RETURN_IF_ERROR(evaluations.status());
      for (const Evaluation& evaluation : *evaluations) {
        sample.push_back(evaluation);
        if (is_timed) timed_effort_ += EffortOf(evaluation);
      }
    } while (is_timed && !watch_.BudgetSpent() && !rest.empty());
    return absl::OkStatus();
  }

  Evaluation WhenTrained(Individual& one, const Headway& headway) const {
    Evaluation evaluation{
        .changed_genome = one.genome(),
        .steps = static_cast<uint64_t>(static_cast<double>(headway.steps) / headway.share),
        .measures = std::vector<float>(problem_.plan().measures, search::kNoFitness)};
    // Training may add to a genome.
    evaluation.changed_genome.resize(std::max(one.genome().size(), problem_.plan().genome_bytes));
    return evaluation;
  }

  Problem& problem_;
  Watch& watch_;
  std::array<std::vector<Evaluation>, 2> samples_;
  double timed_effort_ = 0;
  double whole_effort_ = 0;
};

}  // namespace

absl::StatusOr<Rehearsal> RehearseBlock(Block& block, Watch& watch) {
  Understudy understudy(block.problem(), watch);
  while (!block.finished()) {
    std::vector<GenerationSummary> summaries;
    for (Island& island : block.runs().front().islands()) {
      DEME_ASSIGN_OR_RETURN(std::vector<Evaluation> evaluations,
                            understudy.Play(island.Ask(block.next_generation())));
      summaries.push_back(island.Tell(evaluations));
    }
    block.CloseGeneration(summaries);
  }
  Watch patient;
  DEME_RETURN_IF_ERROR(block.HoldFinals(patient));
  DEME_ASSIGN_OR_RETURN(v1::Stretch stretch, block.TakeStretch(patient));
  return Rehearsal{std::move(stretch), understudy.share()};
}

}  // namespace deme::population
