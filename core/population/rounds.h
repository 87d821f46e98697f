#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/model/simulator.h"
#include "core/population/block.h"
#include "deme/v1/population.pb.h"

// The rounds of a spread run. Each kind has the coordinator's side, and the worker's.
namespace deme::population {

// Takes over a block of one run.
std::unique_ptr<SpreadRun> SpreadBlock(v1::Model model, std::unique_ptr<Block> block);

// As in `SpreadRun`, which has checked the range of items. The block must outlive it.
class Round {
 public:
  virtual ~Round() = default;

  virtual int64_t items() const = 0;
  virtual void Cut(int64_t first, int64_t count, v1::PopulationPiece& piece) = 0;
  virtual absl::Status Accept(int64_t first, int64_t count, const std::string& result) = 0;
  virtual void End() = 0;
};

// One generation, in which an item is a candidate.
std::unique_ptr<Round> BeginTrials(Block& block);
// Unless `headway` is null, trainings go on from there, and may pause.
absl::StatusOr<v1::TaskResult> ComputeTrials(const v1::PopulationPiece& piece,
                                             const v1::Headway* headway, Problem& problem,
                                             Watch& watch);

// The generations until the next migration, in which an item is an island.
std::unique_ptr<Round> BeginIslands(Block& block);
absl::StatusOr<v1::TaskResult> ComputeIslands(const v1::PopulationPiece& piece, Problem& problem,
                                              Watch& watch);

// One round of the finals, in which an item is one of `exams`.
std::unique_ptr<Round> BeginExams(Block& block, std::vector<Exam> exams);
absl::StatusOr<v1::TaskResult> ComputeExams(const v1::PopulationPiece& piece, Problem& problem,
                                            Watch& watch);

}  // namespace deme::population
