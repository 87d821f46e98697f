#include "core/population/island.h"

#include <array>
#include <bit>

#include "core/population/census.h"
#include "core/population/encoding.h"

namespace deme::population {
namespace {

constexpr uint64_t kSelectionStream = 0;

void AddEvaluations(std::span<const Evaluation> evaluations, GenerationSummary& summary) {
  std::vector<uint32_t> words;
  uint64_t steps = 0;
  words.reserve(2 * evaluations.size());
  for (const Evaluation& evaluation : evaluations) {
    words.push_back(std::bit_cast<uint32_t>(static_cast<float>(evaluation.fitness)));
    words.push_back(CodeOf(evaluation));
    if (!FitsFloat(evaluation.fitness)) summary.hash.Add(std::array{evaluation.fitness});
    if (!evaluation.changed_genome.empty()) summary.hash.Add(evaluation.changed_genome);
    if (!evaluation.valid()) ++summary.counts.invalid[evaluation.invalid - 1];
    summary.counts.extra_trials += evaluation.extra_trials;
    steps += evaluation.steps;
  }
  summary.counts.steps = steps;
  summary.counts.candidates = evaluations.size();
  summary.hash.Add(words);
  if (summary.counts.extra_trials > 0) summary.hash.Add(std::array{summary.counts.extra_trials});
}

void AddMembers(std::span<const search::Member> members, GenerationSummary& summary) {
  for (const search::Member& member : members) {
    if (!member.valid()) continue;
    ++summary.valid_members;
    summary.fitness_sum += member.fitness;
    summary.best = Fitter(summary.best, member.fitness);
  }
}

}  // namespace

Island::Island(const Problem& problem, RunSeed seed, uint32_t number,
               std::vector<search::Member> members, Champions champions)
    : problem_(&problem),
      seed_(seed),
      number_(number),
      search_(problem.MakeSearch(std::move(members))),
      champions_(std::move(champions)) {}

const Brood& Island::Ask(uint32_t generation) {
  generation_ = generation;
  Random random = Birth{seed_, generation, number_}.Stream(kSelectionStream);
  brood_.clear();
  for (search::Request& request : search_->Ask(generation, random)) {
    brood_.push_back(std::allocate_shared<Individual>(
        std::pmr::polymorphic_allocator<Individual>(&problem_->pool()), *problem_,
        std::static_pointer_cast<Individual>(std::move(request.parent)),
        std::static_pointer_cast<Individual>(std::move(request.mate)),
        Birth{seed_, generation, number_, request.ticket}, std::move(request.proposal)));
  }
  return brood_;
}

GenerationSummary Island::Tell(std::span<const Evaluation> evaluations) {
  GenerationSummary summary;
  AddEvaluations(evaluations, summary);
  for (size_t i = 0; i < evaluations.size(); ++i) brood_[i]->Learn(evaluations[i]);
  CrownChampions(evaluations, summary.hash);

  std::vector<search::Result> results(evaluations.size());
  for (uint32_t ticket = 0; ticket < evaluations.size(); ++ticket) {
    const Evaluation& evaluation = evaluations[ticket];
    // Parents let go of their own, or the living would hold on to all who went before. For a child
    // that was made elsewhere, some ancestor did so when it was sent.
    const Individual& child = *brood_[ticket];
    if (child.has_genome() && child.parent() != nullptr) child.parent()->lineage();
    if (child.mate() != nullptr) child.mate()->lineage();
    results[ticket] = {ticket, std::move(brood_[ticket]),
                       evaluation.valid() ? evaluation.fitness : search::kNoFitness,
                       evaluation.innovative, evaluation.niche};
  }
  search_->Tell(std::move(results));

  AddMembers(search_->members(), summary);
  if (problem_->plan().takes_census)
    summary.census = TakeCensus(search_->members(), number_, *problem_);
  summary.best_so_far = champions_.best.fitness;
  return summary;
}

void Island::CrownChampions(std::span<const Evaluation> evaluations, CourseHash& hash) {
  Champion& best = champions_.best;
  for (size_t i = 0; i < evaluations.size(); ++i) {
    if (evaluations[i].valid() && (!best.individual || evaluations[i].fitness > best.fitness)) {
      best = {brood_[i], evaluations[i].fitness, generation_};
    }
  }
  if (generation_ == 0) champions_.first = best;
  if (best.individual && best.generation == generation_) hash.Add(best.individual->genome());
}

absl::StatusOr<std::vector<GenerationSummary>> BreedTogether(std::span<Island* const> islands,
                                                             uint32_t generation, Problem& problem,
                                                             Watch& watch) {
  Brood all;
  std::vector<size_t> counts;
  for (Island* island : islands) {
    const Brood& brood = island->Ask(generation);
    all.insert(all.end(), brood.begin(), brood.end());
    counts.push_back(brood.size());
  }
  DEME_ASSIGN_OR_RETURN(const std::vector<Evaluation> evaluations, Evaluate(all, problem, watch));

  std::vector<GenerationSummary> summaries;
  std::span<const Evaluation> rest = evaluations;
  for (size_t i = 0; i < islands.size(); ++i) {
    summaries.push_back(islands[i]->Tell(rest.first(counts[i])));
    rest = rest.subspan(counts[i]);
  }
  return summaries;
}

}  // namespace deme::population
