#include "core/models/creatures/evolution/block.h"

#include <limits>

#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/evolution/refusal.h"

namespace deme::evolution {
namespace {

using Record = v1::EvolutionRecord;

// No block that a scheduler makes comes near this.
constexpr int64_t kMaxBlockBytes = int64_t{1} << 30;

v1::Creature ScoredCreature(Individual& individual, float fitness, const Rules& rules) {
  v1::Creature creature = CreatureOf(individual.genome(), rules.trial.brain());
  creature.set_fitness(fitness);
  return creature;
}

// A champion, and its place in a record.
struct Entry {
  Champion champion;
  Record::Champion* message;
};

absl::Status AddFineFitness(std::span<const Entry> entries, const Rules& rules, Watch& watch) {
  std::vector<const voxel::Genome*> genomes;
  for (const Entry& entry : entries) genomes.push_back(&entry.champion.individual->genome());
  std::vector<voxel::Outcome> outcomes(entries.size());
  voxel::Evaluator evaluator(AtQuarterStep(rules.trial));
  if (!evaluator.Evaluate(genomes, outcomes, watch)) return Cancelled();
  for (size_t i = 0; i < entries.size(); ++i) {
    const voxel::Outcome& outcome = outcomes[i];
    entries[i].message->set_fine_fitness(outcome.valid() ? outcome.fitness : search::kNoFitness);
  }
  return absl::OkStatus();
}

void AddLineage(const Entry& entry) {
  for (const Ancestor* ancestor : entry.champion.individual->lineage().OldestFirst()) {
    Record::Ancestor& message = *entry.message->add_lineage();
    message.set_generation(ancestor->generation);
    *message.mutable_body() = BodyMessage(ancestor->body);
    message.set_fitness(ancestor->fitness);
  }
}

void AddArchive(const Run& run, const Rules& rules, Record::Run& record) {
  for (const search::Member& member : run.Archive()) {
    Record::Elite& elite = *record.add_archive();
    elite.set_x(member.niche % rules.map.bins());
    elite.set_y(member.niche / rules.map.bins());
    *elite.mutable_creature() = ScoredCreature(Individual::Of(member), member.fitness, rules);
  }
}

}  // namespace

absl::StatusOr<std::unique_ptr<Block>> Block::Open(const v1::BlockTask& task) {
  DEME_RETURN_IF_ERROR(CheckSettings(task.model().evolution()));
  std::unique_ptr<Block> block(new Block(task));
  const Rules& rules = block->rules_;
  const int64_t runs = task.block().runs();
  if (runs < 1 || runs > kMaxBlockBytes / rules.StateBytes() ||
      task.block().first_replicate() < 0) {
    return Refusal("a block cannot have ", runs, " runs from replicate ",
                   task.block().first_replicate());
  }
  if (task.first_step() < 0 || task.end_step() <= task.first_step() ||
      task.end_step() > rules.last_generation + 1 || task.record().every() < 1) {
    return Refusal("the task's generations are not those of its runs");
  }
  if (task.states_size() != (task.first_step() == 0 ? 0 : runs)) {
    return Refusal("the task has ", task.states_size(), " states for ", runs, " runs");
  }

  for (int i = 0; i < runs; ++i) {
    const uint64_t replicate = static_cast<uint64_t>(task.block().first_replicate()) + i;
    Run& run = block->runs_.emplace_back(rules, RunSeed{task.seed(), replicate});
    if (task.first_step() == 0) continue;
    DEME_RETURN_IF_ERROR(WithContext(run.Load(task.states(i), task.first_step()),
                                     absl::StrCat("the state of replicate ", replicate)));
  }
  block->newest_.resize(runs);
  block->StartStretch();
  return block;
}

Block::Block(const v1::BlockTask& task)
    : rules_(task.model().evolution()),
      block_(task.block()),
      record_every_(task.record().every()),
      end_generation_(task.end_step()) {}

void Block::CloseGeneration(std::span<const Tally> tallies) {
  const int64_t generation = next_generation();
  for (size_t i = 0; i < runs_.size(); ++i) {
    newest_[i] = runs_[i].CloseGeneration(tallies.subspan(i * rules_.islands, rules_.islands));
  }
  if (generation % record_every_ == 0) AddRows();
}

absl::StatusOr<v1::Stretch> Block::TakeStretch(Watch& watch) {
  const int64_t newest = next_generation() - 1;
  if (newest >= stretch_.first_step() && newest % record_every_ != 0) AddRows();
  v1::Stretch stretch = std::move(stretch_);
  stretch.set_end_step(next_generation());
  StartStretch();

  const bool at_end = newest == rules_.last_generation;
  std::vector<Entry> entries;
  for (int i = 0; i < std::ssize(runs_); ++i) {
    if (!watch.Pulse()) return Cancelled();
    const Run& run = runs_[i];
    stretch.mutable_hashes()->append(run.hash().bytes());
    stretch.add_states(run.Save());
    Record::Run& record = *stretch.mutable_evolution()->mutable_runs(i);
    run.trials().WriteTo(*record.mutable_trials());
    const auto [first, best] = run.champions();
    const auto is_news = [&](const auto& champion) {
      return champion.individual && (at_end || champion.generation >= stretch.first_step());
    };
    if (is_news(first)) entries.push_back({first, record.mutable_first()});
    if (is_news(best)) entries.push_back({best, record.mutable_best()});
    if (at_end && rules_.search.algorithm == search::Algorithm::kMapElites) {
      AddArchive(run, rules_, record);
    }
  }
  for (const Entry& entry : entries) {
    *entry.message->mutable_creature() =
        ScoredCreature(*entry.champion.individual, entry.champion.fitness, rules_);
    entry.message->set_generation(entry.champion.generation);
    if (at_end) AddLineage(entry);
  }
  if (at_end) DEME_RETURN_IF_ERROR(AddFineFitness(entries, rules_, watch));
  return stretch;
}

void Block::StartStretch() {
  stretch_.Clear();
  *stretch_.mutable_block() = block_;
  stretch_.set_first_step(next_generation());
  for (size_t i = 0; i < runs_.size(); ++i) stretch_.mutable_evolution()->add_runs();
}

void Block::AddRows() {
  for (int i = 0; i < std::ssize(runs_); ++i) {
    const Tally& tally = newest_[i];
    Record::Run& record = *stretch_.mutable_evolution()->mutable_runs(i);
    record.add_best_fitness(tally.best);
    record.add_mean_fitness(tally.valid_members > 0 ? tally.fitness_sum / tally.valid_members
                                                    : std::numeric_limits<double>::quiet_NaN());
    record.add_best_so_far(tally.best_so_far);
    record.add_evaluations(tally.trials.total);
    record.add_inverted(tally.trials.inverted);
    record.add_penetrated(tally.trials.penetrated);
    record.add_diverged(tally.trials.diverged);
  }
}

}  // namespace deme::evolution
