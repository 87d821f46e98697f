#include "core/models/creatures/evolution/record.h"

#include <vector>

#include "core/base/refusal.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/creature_check.h"
#include "core/models/creatures/evolution/diversity.h"
#include "core/models/creatures/evolution/final.h"
#include "core/search/ranking.h"

namespace deme::evolution {
namespace {

using Record = v1::EvolutionRecord;

Record::Run& RecordOf(int run, v1::Stretch& stretch) {
  Record& record = *stretch.mutable_evolution();
  while (record.runs_size() <= run) record.add_runs();
  return *record.mutable_runs(run);
}

// The causes are those of `voxel::Invalid`.
void WriteCounts(const population::TrialCounts& counts, Record::Trials& message) {
  message.set_total(counts.candidates);
  message.set_inverted(counts.invalid[0]);
  message.set_penetrated(counts.invalid[1]);
  message.set_diverged(counts.invalid[2]);
  if (counts.extra_trials > 0) message.set_extra(counts.extra_trials);
  if (counts.steps) message.set_steps(*counts.steps);
}

}  // namespace

void RecordWriter::AddRow(int run, const population::GenerationSummary& summary,
                          v1::Stretch& stretch) const {
  Record::Run& record = RecordOf(run, stretch);
  record.add_best_fitness(static_cast<float>(summary.best));
  record.add_mean_fitness(summary.mean());
  record.add_best_so_far(static_cast<float>(summary.best_so_far));
  record.add_evaluations(summary.counts.candidates);
  record.add_inverted(summary.counts.invalid[0]);
  record.add_penetrated(summary.counts.invalid[1]);
  record.add_diverged(summary.counts.invalid[2]);
  record.add_extra_trials(summary.counts.extra_trials);
  record.add_steps(summary.counts.steps.value_or(0));
  if (skips_rows_ && summary.steps_so_far) record.add_steps_so_far(*summary.steps_so_far);
  const Diversity diversity = DiversityOf(summary.census.structures(), format_.cells());
  record.add_distinct_bodies(diversity.distinct_bodies);
  record.add_diversity(static_cast<float>(diversity.mean_difference));
  if (listed_ == v1::Record::LAST) record.clear_censuses();
  if (listed_ != v1::Record::NONE) *record.add_censuses() = summary.census;
}

absl::Status RecordWriter::Finish(std::span<const population::Run> runs, v1::Stretch& stretch,
                                  Watch& watch) {
  const bool at_end = runs.front().ended();
  std::vector<Trial> trials;
  std::vector<Record::Champion*> champions;
  for (int i = 0; i < std::ssize(runs); ++i) {
    if (!watch.Pulse()) return Cancelled();
    const population::Run& run = runs[i];
    Record::Run& record = RecordOf(i, stretch);
    WriteCounts(run.counts(), *record.mutable_trials());
    if (at_end && settings_.algorithm() == v1::Evolution::MAP_ELITES) AddArchive(run, record);
    if (at_end && listed_ != v1::Record::NONE) AddPopulation(run, record);
    if (!at_end && listed_ == v1::Record::LAST) record.clear_censuses();

    const auto is_news = [&](const population::Champion& champion) {
      return champion.individual && (at_end || champion.generation >= stretch.first_step());
    };
    const auto add = [&](const population::Champion& champion, Record::Champion* message) {
      trials.push_back(TrialOf(*champion.individual, run));
      champions.push_back(message);
      *message->mutable_creature() = ScoredCreature(trials.back(), champion.fitness);
      message->set_generation(champion.generation);
      if (at_end) AddLineage(*champion.individual, *message);
    };
    auto [first, best] = run.champions();
    if (at_end && best.individual && NeedsFreshTrials(settings_)) {
      DEME_ASSIGN_OR_RETURN(best, WinnerOfFinal(run, watch));
    }
    if (is_news(first)) add(first, record.mutable_first());
    if (is_news(best)) add(best, record.mutable_best());
  }
  return at_end ? ExamineChampions(settings_, physics_, trials, champions, watch)
                : absl::OkStatus();
}

// The luckiest trial of all says little, so its creature meets the best of the last generation.
absl::StatusOr<population::Champion> RecordWriter::WinnerOfFinal(const population::Run& run,
                                                                 Watch& watch) const {
  std::vector<population::Champion> finalists = {run.champions().best};
  const std::vector<search::Member> members = run.Members();
  const int64_t births = int64_t{settings_.islands()} * settings_.population();
  for (const uint32_t index : search::Ranking(members, search::Settings().invalid_merit)
                                  .BestFirst(settings_.finalists())) {
    const search::Member& member = members[index];
    if (!member.valid()) break;
    const auto generation =
        static_cast<uint32_t>(population::Individual::Of(member).pedigree().id / births);
    finalists.push_back({std::static_pointer_cast<population::Individual>(member.genotype),
                         member.fitness, generation});
  }
  std::vector<Trial> trials;
  for (const population::Champion& finalist : finalists)
    trials.push_back(TrialOf(*finalist.individual, run));
  DEME_ASSIGN_OR_RETURN(const size_t winner,
                        HoldFinal(settings_, physics_, std::move(trials), watch));
  return finalists[winner];
}

v1::Creature RecordWriter::ScoredCreature(const Trial& trial, double fitness) const {
  v1::Creature creature = LabelledCreature(trial, physics_.setup());
  creature.set_fitness(static_cast<float>(fitness));
  return creature;
}

Trial RecordWriter::TrialOf(population::Individual& individual, const population::Run& run) const {
  return {format_.GenomeIn(individual.genome()), run.seed()};
}

void RecordWriter::AddLineage(population::Individual& individual,
                              Record::Champion& champion) const {
  for (const population::Ancestor* ancestor : individual.lineage().OldestFirst()) {
    Record::Ancestor& message = *champion.add_lineage();
    message.set_generation(ancestor->generation);
    *message.mutable_body() = BodyMessage(format_.BodyIn(ancestor->structure));
    message.set_fitness(static_cast<float>(ancestor->fitness));
  }
}

void RecordWriter::AddArchive(const population::Run& run, Record::Run& record) const {
  const uint32_t bins = settings_.map_elites().bins();
  for (const search::Member& member : run.Archive()) {
    Record::Elite& elite = *record.add_archive();
    elite.set_x(member.niche % bins);
    elite.set_y(member.niche / bins);
    *elite.mutable_creature() =
        ScoredCreature(TrialOf(population::Individual::Of(member), run), member.fitness);
  }
}

void RecordWriter::AddPopulation(const population::Run& run, Record::Run& record) const {
  for (const search::Member& member : run.Members()) {
    population::Individual& individual = population::Individual::Of(member);
    v1::Creature& creature = *record.add_population() =
        ScoredCreature(TrialOf(individual, run), member.fitness);
    creature.set_id(individual.pedigree().id);
    if (!member.valid()) creature.clear_fitness();
  }
}

void LeaveAsStored(const Record& stored, Record& computed) {
  for (int i = 0; i < std::min(stored.runs_size(), computed.runs_size()); ++i) {
    Record::Run& run = *computed.mutable_runs(i);
    if (!stored.runs(i).trials().has_steps()) run.mutable_trials()->clear_steps();
    if (stored.runs(i).steps_so_far().empty()) run.clear_steps_so_far();
    if (!stored.runs(i).steps().empty()) continue;
    run.clear_extra_trials();
    run.clear_steps();
    run.clear_distinct_bodies();
    run.clear_diversity();
  }
}

}  // namespace deme::evolution
