#pragma once

#include <span>

#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/trial/physics.h"
#include "core/population/run.h"
#include "deme/v1/task.pb.h"

namespace deme::evolution {

// Writes a block's `v1::EvolutionRecord`. See `population::Problem`.
class RecordWriter {
 public:
  // Both must outlive this.
  RecordWriter(const v1::Evolution& settings, const Physics& physics)
      : settings_(settings), physics_(physics), format_(FormatOf(settings, physics)) {}

  void SetRecord(const v1::Record& record) {
    listed_ = record.population();
    skips_rows_ = record.every() > 1;
  }
  void AddRow(int run, const population::GenerationSummary& summary, v1::Stretch& stretch) const;
  absl::Status Finish(std::span<const population::Run> runs, v1::Stretch& stretch, Watch& watch);

 private:
  v1::EvolutionRecord::Champion ChampionOf(const population::Champion& champion,
                                           const population::Run& run) const;
  void AddEnd(const population::Run& run, v1::EvolutionRecord::Run& record) const;
  v1::Creature ScoredCreature(const Trial& trial, double fitness) const;
  Trial TrialOf(population::Individual& individual, const population::Run& run) const;
  void AddLineage(population::Individual& individual,
                  v1::EvolutionRecord::Champion& champion) const;
  void AddArchive(const population::Run& run, v1::EvolutionRecord::Run& record) const;
  void AddPopulation(const population::Run& run, v1::EvolutionRecord::Run& record) const;

  const v1::Evolution& settings_;
  const Physics& physics_;
  GenomeFormat format_;
  v1::Record::Population listed_ = v1::Record::NONE;
  bool skips_rows_ = false;
};

// See `Simulator::LeaveAsStored`.
void LeaveAsStored(const v1::EvolutionRecord& stored, v1::EvolutionRecord& computed);

}  // namespace deme::evolution
