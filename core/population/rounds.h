#pragma once

#include <cstdint>
#include <memory>

#include "core/model/simulator.h"
#include "core/population/block.h"
#include "deme/v1/population.pb.h"

// The two ways to spread a run. Each has the coordinator's side, and the worker's.
namespace deme::population {

// What both have in common.
class Rounds : public SpreadRun {
 public:
  // `block` has one run.
  Rounds(v1::Model model, std::unique_ptr<Block> block)
      : model_(std::move(model)), block_(std::move(block)) {}

  int64_t next_step() const override { return block_->next_generation(); }
  bool finished() const override { return block_->finished(); }
  absl::StatusOr<v1::Stretch> TakeStretch(Watch& watch) override;

 protected:
  Block& block() const { return *block_; }
  Run& run() const { return block_->runs().front(); }

  // Says which run and generation `piece` belongs to, and wraps it.
  v1::PieceTask TaskOf(v1::PopulationPiece& piece) const;
  static absl::Status CheckItems(int64_t first, int64_t count, int64_t items);

 private:
  v1::Model model_;
  std::unique_ptr<Block> block_;
};

// With one island, a round is one generation and an item is a candidate.
std::unique_ptr<SpreadRun> SpreadTrials(v1::Model model, std::unique_ptr<Block> block);
absl::StatusOr<v1::TaskResult> ComputeTrials(const v1::PopulationPiece& piece, Problem& problem,
                                             Watch& watch);

// With more, a round lasts until the next migration and an item is an island.
std::unique_ptr<SpreadRun> SpreadIslands(v1::Model model, std::unique_ptr<Block> block);
absl::StatusOr<v1::TaskResult> ComputeIslands(const v1::PopulationPiece& piece, Problem& problem,
                                              Watch& watch);

}  // namespace deme::population
