#include "core/models/creatures/evolution/record.h"

#include <vector>

#include "core/base/refusal.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/genome_bytes.h"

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
}

}  // namespace

RecordWriter::RecordWriter(const v1::Evolution& settings, Physics& physics)
    : physics_(physics),
      width_(static_cast<int>(settings.width())),
      height_(static_cast<int>(settings.height())),
      last_generation_(settings.generations()),
      bins_(settings.algorithm() == v1::Evolution::MAP_ELITES ? settings.map_elites().bins() : 0) {}

void RecordWriter::AddRow(int run, const population::GenerationSummary& summary,
                          v1::Stretch& stretch) {
  Record::Run& record = RecordOf(run, stretch);
  record.add_best_fitness(static_cast<float>(summary.best));
  record.add_mean_fitness(summary.mean());
  record.add_best_so_far(static_cast<float>(summary.best_so_far));
  record.add_evaluations(summary.counts.candidates);
  record.add_inverted(summary.counts.invalid[0]);
  record.add_penetrated(summary.counts.invalid[1]);
  record.add_diverged(summary.counts.invalid[2]);
}

absl::Status RecordWriter::Finish(std::span<const population::Run> runs, v1::Stretch& stretch,
                                  Watch& watch) {
  const bool at_end = stretch.end_step() > last_generation_;
  std::vector<Trial> trials;
  std::vector<Record::Champion*> champions;
  for (int i = 0; i < std::ssize(runs); ++i) {
    if (!watch.Pulse()) return Cancelled();
    const population::Run& run = runs[i];
    Record::Run& record = RecordOf(i, stretch);
    WriteCounts(run.counts(), *record.mutable_trials());
    if (at_end && bins_ > 0) AddArchive(run, record);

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
    const auto [first, best] = run.champions();
    if (is_news(first)) add(first, record.mutable_first());
    if (is_news(best)) add(best, record.mutable_best());
  }
  return at_end ? physics_.Examine(trials, champions, watch).status() : absl::OkStatus();
}

v1::Creature RecordWriter::ScoredCreature(const Trial& trial, double fitness) const {
  v1::Creature creature = CreatureOf(trial.genome);
  physics_.Label(trial.seed, creature);
  creature.set_fitness(static_cast<float>(fitness));
  return creature;
}

Trial RecordWriter::TrialOf(population::Individual& individual, const population::Run& run) const {
  return {GenomeIn(individual.genome(), width_, height_), run.seed()};
}

void RecordWriter::AddLineage(population::Individual& individual,
                              Record::Champion& champion) const {
  for (const population::Ancestor* ancestor : individual.lineage().OldestFirst()) {
    Record::Ancestor& message = *champion.add_lineage();
    message.set_generation(ancestor->generation);
    *message.mutable_body() = BodyMessage(BodyIn(ancestor->structure, width_, height_));
    message.set_fitness(static_cast<float>(ancestor->fitness));
  }
}

void RecordWriter::AddArchive(const population::Run& run, Record::Run& record) const {
  for (const search::Member& member : run.Archive()) {
    Record::Elite& elite = *record.add_archive();
    elite.set_x(member.niche % bins_);
    elite.set_y(member.niche / bins_);
    *elite.mutable_creature() =
        ScoredCreature(TrialOf(population::Individual::Of(member), run), member.fitness);
  }
}

}  // namespace deme::evolution
