#include "core/population/island.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/population/census.h"
#include "core/population/encoding.h"

namespace deme::population {
namespace {

constexpr uint64_t kSelectionStream = 0;

double FitnessOf(const Evaluation& evaluation) {
  return evaluation.valid() ? evaluation.fitness : search::kNoFitness;
}

// Those after the `candidates` are retrials.
void AddEvaluations(std::span<const Evaluation> evaluations, size_t candidates,
                    GenerationSummary& summary) {
  std::vector<uint32_t> words;
  uint64_t steps = 0;
  words.reserve(2 * evaluations.size());
  for (const Evaluation& evaluation : evaluations) {
    words.push_back(std::bit_cast<uint32_t>(static_cast<float>(evaluation.fitness)));
    words.push_back(CodeOf(evaluation));
    if (!FitsFloat(evaluation.fitness)) summary.hash.Add(std::array{evaluation.fitness});
    if (!evaluation.changed_genome.empty()) summary.hash.Add(evaluation.changed_genome);
    summary.counts.extra_trials += evaluation.extra_trials;
    steps += evaluation.steps;
  }
  for (const Evaluation& evaluation : evaluations.first(candidates)) {
    if (!evaluation.valid()) ++summary.counts.invalid[evaluation.invalid - 1];
  }
  summary.counts.steps = steps;
  summary.counts.candidates = candidates;
  summary.counts.extra_trials += evaluations.size() - candidates;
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
  retrials_ = search_->Retrials(generation);
  for (const uint32_t member : retrials_) {
    const Birth birth{seed_, generation, number_, static_cast<uint32_t>(brood_.size())};
    brood_.push_back(std::make_shared<Individual>(*problem_, nullptr, nullptr, birth,
                                                  search_->members()[member].genotype->genome()));
  }
  return brood_;
}

GenerationSummary Island::Tell(std::span<Evaluation> evaluations) {
  const size_t candidates = evaluations.size() - retrials_.size();
  GenerationSummary summary;
  AddEvaluations(evaluations, candidates, summary);
  for (size_t i = 0; i < candidates; ++i) brood_[i]->Learn(evaluations[i]);
  for (size_t i = 0; i < retrials_.size(); ++i) {
    search_->Rescore(retrials_[i], FitnessOf(evaluations[candidates + i]));
    brood_[candidates + i] =
        std::static_pointer_cast<Individual>(search_->members()[retrials_[i]].genotype);
  }
  CrownChampions(evaluations, summary.hash);
  if (problem_->plan().shortlist > 0) UpdateShortlist(evaluations.first(candidates));

  std::vector<search::Result> results(candidates);
  for (uint32_t ticket = 0; ticket < candidates; ++ticket) {
    const Evaluation& evaluation = evaluations[ticket];
    if (Individual* mate = brood_[ticket]->mate()) mate->lineage();
    results[ticket] = {ticket, std::move(brood_[ticket]), FitnessOf(evaluation),
                       evaluation.innovative, evaluation.niche};
  }
  brood_.clear();
  search_->Tell(std::move(results));
  // Members let go of their parents, or the living would hold on to all who went before. For one
  // that was made elsewhere, some ancestor did so when it was sent.
  for (const search::Member& member : search_->members()) {
    if (Individual& one = Individual::Of(member); one.has_genome()) one.lineage();
  }

  AddMembers(search_->members(), summary);
  if (problem_->plan().takes_census)
    summary.census = TakeCensus(search_->members(), number_, *problem_);
  summary.best_so_far = champions_.best.fitness;
  return summary;
}

std::shared_ptr<Individual> Island::AsChampion(size_t candidate) const {
  const size_t kept = problem_->plan().champion_bytes;
  if (kept == 0) return brood_[candidate];
  Individual& one = *brood_[candidate];
  return std::make_shared<Individual>(one.genome().substr(0, kept), one.lineage(), one.pedigree(),
                                      one.measures());
}

void Island::CrownChampions(std::span<const Evaluation> evaluations, CourseHash& hash) {
  const auto beats = [](double score, const Champion& holder) {
    return !std::isnan(score) && (!holder.individual || score > holder.fitness);
  };
  Champion& best = champions_.best;
  for (size_t i = 0; i < evaluations.size(); ++i) {
    const double fitness = FitnessOf(evaluations[i]);
    if (beats(fitness, best)) best = {AsChampion(i), fitness, generation_};
    const auto [score, trial] = evaluations[i].peak;
    if (beats(score, champions_.peak)) champions_.peak = {AsChampion(i), score, generation_, trial};
  }
  if (generation_ == 0) champions_.first = best;
  if (best.individual && best.generation == generation_) hash.Add(best.individual->genome());
}

void Island::UpdateShortlist(std::span<const Evaluation> evaluations) {
  std::vector<Champion>& leaders = champions_.leaders;
  const size_t most = problem_->plan().leaders();
  for (size_t i = 0; i < evaluations.size(); ++i) {
    const double fitness = evaluations[i].fitness;
    if (!evaluations[i].valid() || (leaders.size() >= most && fitness <= leaders.back().fitness))
      continue;
    leaders.insert(std::ranges::upper_bound(leaders, fitness, std::greater(), &Champion::fitness),
                   {AsChampion(i), fitness, generation_});
    if (leaders.size() > most) leaders.pop_back();
  }

  const Champion& best = champions_.best;
  std::vector<Champion>& ladder = champions_.ladder;
  if (std::popcount(generation_) <= 1 && best.Beats(ladder.empty() ? Champion() : ladder.back()))
    ladder.push_back(best);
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
  DEME_ASSIGN_OR_RETURN(std::vector<Evaluation> evaluations, Evaluate(all, problem, watch));
  all.clear();

  std::vector<GenerationSummary> summaries;
  std::span<Evaluation> rest = evaluations;
  for (size_t i = 0; i < islands.size(); ++i) {
    summaries.push_back(islands[i]->Tell(rest.first(counts[i])));
    rest = rest.subspan(counts[i]);
  }
  return summaries;
}

}  // namespace deme::population
