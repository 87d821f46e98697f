#include "core/models/creatures/evolution/island.h"

#include <bit>

#include "core/models/creatures/evolution/genome_bytes.h"

namespace deme::evolution {
namespace {

void TallyVerdicts(std::span<const Verdict> verdicts, Tally& tally) {
  std::vector<uint32_t> words;
  words.reserve(2 * verdicts.size());
  for (const Verdict& verdict : verdicts) {
    words.push_back(std::bit_cast<uint32_t>(verdict.fitness));
    words.push_back(verdict.code());
    tally.trials.Add({.total = 1,
                      .inverted = verdict.invalid == voxel::Invalid::kInverted,
                      .penetrated = verdict.invalid == voxel::Invalid::kPenetrated,
                      .diverged = verdict.invalid == voxel::Invalid::kDiverged});
  }
  tally.hash.Add(words);
}

void TallyMembers(std::span<const search::Member> members, Tally& tally) {
  for (const search::Member& member : members) {
    if (!member.valid()) continue;
    ++tally.valid_members;
    tally.fitness_sum += member.fitness;
    tally.best = Fitter(tally.best, member.fitness);
  }
}

}  // namespace

Island::Island(const Breeder& breeder, uint32_t number, std::vector<search::Member> members,
               Champions champions)
    : breeder_(&breeder),
      number_(number),
      search_(search::Search::Create(breeder.rules().search, std::move(members))),
      champions_(std::move(champions)) {}

std::span<const std::shared_ptr<Individual>> Island::Ask(uint32_t generation) {
  generation_ = generation;
  Random random = breeder_->SelectionStream(generation, number_);
  brood_.clear();
  for (search::Request& request : search_->Ask(generation, random)) {
    brood_.push_back(std::make_shared<Individual>(
        *breeder_, std::static_pointer_cast<Individual>(std::move(request.parent)),
        Birth{generation, number_, request.ticket}));
  }
  return brood_;
}

Tally Island::Tell(std::span<const Verdict> verdicts) {
  Tally tally;
  TallyVerdicts(verdicts, tally);
  CrownChampions(verdicts, tally.hash);

  std::vector<search::Result> results(verdicts.size());
  for (uint32_t ticket = 0; ticket < verdicts.size(); ++ticket) {
    const Verdict& verdict = verdicts[ticket];
    const float fitness = verdict.valid() ? verdict.fitness : search::kNoFitness;
    brood_[ticket]->set_fitness(fitness);
    // Parents let go of their own, or the living would hold on to all who went before.
    if (Individual* parent = brood_[ticket]->parent()) parent->lineage();
    results[ticket] = {ticket, std::move(brood_[ticket]), fitness, verdict.body_changed,
                       verdict.niche};
  }
  search_->Tell(std::move(results));

  TallyMembers(search_->members(), tally);
  tally.best_so_far = champions_.best.fitness;
  return tally;
}

void Island::CrownChampions(std::span<const Verdict> verdicts, CourseHash& hash) {
  Champion& best = champions_.best;
  for (size_t i = 0; i < verdicts.size(); ++i) {
    if (verdicts[i].valid() && (!best.individual || verdicts[i].fitness > best.fitness)) {
      best = {brood_[i], verdicts[i].fitness, generation_};
    }
  }
  if (generation_ == 0) champions_.first = best;
  if (best.individual && best.generation == generation_) {
    std::string genome;
    AppendGenome(best.individual->genome(), genome);
    hash.Add(genome);
  }
}

absl::StatusOr<std::vector<Tally>> BreedTogether(std::span<Island* const> islands,
                                                 uint32_t generation, Judge& judge) {
  std::vector<std::shared_ptr<Individual>> creatures;
  std::vector<size_t> counts;
  for (Island* island : islands) {
    const auto brood = island->Ask(generation);
    creatures.insert(creatures.end(), brood.begin(), brood.end());
    counts.push_back(brood.size());
  }
  DEME_ASSIGN_OR_RETURN(const std::vector<Verdict> verdicts, judge.Try(creatures));

  std::vector<Tally> tallies;
  std::span<const Verdict> rest = verdicts;
  for (size_t i = 0; i < islands.size(); ++i) {
    tallies.push_back(islands[i]->Tell(rest.first(counts[i])));
    rest = rest.subspan(counts[i]);
  }
  return tallies;
}

}  // namespace deme::evolution
