#pragma once

#include <span>

#include "core/models/creatures/evolution/physics.h"
#include "core/population/run.h"
#include "deme/v1/task.pb.h"

namespace deme::evolution {

// Writes a block's `v1::EvolutionRecord`. See `population::Problem`.
class RecordWriter {
 public:
  // The physics must outlive this.
  RecordWriter(const v1::Evolution& settings, Physics& physics);

  static void AddRow(int run, const population::GenerationSummary& summary, v1::Stretch& stretch);
  absl::Status Finish(std::span<const population::Run> runs, v1::Stretch& stretch, Watch& watch);

 private:
  v1::Creature ScoredCreature(const Trial& trial, double fitness) const;
  Trial TrialOf(population::Individual& individual, const population::Run& run) const;
  void AddLineage(population::Individual& individual,
                  v1::EvolutionRecord::Champion& champion) const;
  void AddArchive(const population::Run& run, v1::EvolutionRecord::Run& record) const;

  Physics& physics_;
  int width_;
  int height_;
  int64_t last_generation_;
  // 0 without an archive.
  uint32_t bins_;
};

}  // namespace deme::evolution
