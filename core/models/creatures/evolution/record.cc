#include "core/models/creatures/evolution/record.h"

#include <vector>

#include "core/base/refusal.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/creature_check.h"
#include "core/models/creatures/evolution/diversity.h"
#include "core/models/creatures/evolution/finals.h"
#include "core/models/creatures/evolution/ppo_settings.h"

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
  AddMeanFigures(summary.census, settings_, record);
  if (listed_ == v1::Record::LAST) record.clear_censuses();
  if (listed_ != v1::Record::NONE) *record.add_censuses() = summary.census;
}

absl::Status RecordWriter::Finish(std::span<const population::Run> runs, v1::Stretch& stretch,
                                  Watch& watch) {
  for (int i = 0; i < std::ssize(runs); ++i) {
    if (!watch.Pulse()) return Cancelled();
    const population::Run& run = runs[i];
    Record::Run& record = RecordOf(i, stretch);
    WriteCounts(run.counts(), *record.mutable_trials());
    record.set_files_have_settings(true);
    if (run.ended()) {
      AddEnd(run, record);
      continue;
    }
    if (listed_ == v1::Record::LAST) record.clear_censuses();
    const auto is_news = [&](const population::Champion& champion) {
      return champion.individual && champion.generation >= stretch.first_step();
    };
    const auto [first, best] = run.champions();
    if (is_news(first)) *record.mutable_first() = ChampionOf(first, run);
    if (is_news(best)) *record.mutable_best() = ChampionOf(best, run);
  }
  return absl::OkStatus();
}

Record::Champion RecordWriter::ChampionOf(const population::Champion& champion,
                                          const population::Run& run) const {
  Record::Champion message;
  *message.mutable_creature() =
      ScoredCreature(TrialOf(*champion.individual, run), champion.fitness);
  message.set_generation(champion.generation);
  return message;
}

void RecordWriter::AddEnd(const population::Run& run, Record::Run& record) const {
  if (settings_.algorithm() == v1::Evolution::MAP_ELITES) AddArchive(run, record);
  if (listed_ != v1::Record::NONE) AddPopulation(run, record);
  const Finals finals(settings_, physics_, run);
  const auto crown = [&](const population::Champion& champion, Record::Champion& message) {
    message = ChampionOf(champion, run);
    message.MergeFrom(finals.FindingsOn(champion));
    // It may have scored its best when it was tried again.
    if (settings_.checks()) message.set_generation(BirthOf(*champion.individual, settings_));
    AddLineage(*champion.individual, message);
  };
  if (const auto first = run.champions().first; first.individual)
    crown(first, *record.mutable_first());
  if (const auto best = finals.Winner(); best.individual) crown(best, *record.mutable_best());
  if (const std::string fault = finals.Fault(); !fault.empty()) record.set_fault(fault);

  const population::Champion peak = finals.BestEpisode();
  if (!settings_.checks() || !settings_.has_task() || !peak.individual) return;
  v1::Creature& creature = *record.mutable_best_episode() = ChampionOf(peak, run).creature();
  const Random random(run.seed(), gym::kDrawsPurpose, peak.trial);
  for (const int draw : gym::Draw(physics_.setup().scene->task(), random)) creature.add_draws(draw);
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
    if (!stored.runs(i).files_have_settings()) run.clear_files_have_settings();
    if (!stored.runs(i).steps().empty()) continue;
    run.clear_extra_trials();
    run.clear_steps();
    run.clear_distinct_bodies();
    run.clear_diversity();
  }
}

}  // namespace deme::evolution
