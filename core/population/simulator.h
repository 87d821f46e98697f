#pragma once

#include <memory>

#include "core/model/simulator.h"
#include "core/population/problem.h"

namespace deme::population {

// The simulator of a model whose runs are searches. A step is a generation, and the unit of work is
// a trial. The model adds `Validate`, `CheckRecord` and its problem.
class SearchSimulator : public Simulator {
 public:
  // Requires settings that pass `Validate`.
  virtual std::unique_ptr<Problem> MakeProblem(const v1::Model& settings) const = 0;

  RunShape Shape(const v1::Model& settings, const v1::Record& record) const override;
  absl::StatusOr<v1::TaskResult> Advance(const v1::BlockTask& task, Watch& watch) const final;
  absl::StatusOr<v1::TaskResult> ComputePiece(const v1::PieceTask& task,
                                              Watch& watch) const override;
  absl::StatusOr<Rehearsal> Rehearse(const v1::BlockTask& task, Watch& watch) const override;
  absl::StatusOr<std::unique_ptr<SpreadRun>> Spread(const v1::BlockTask& task) const final;
};

}  // namespace deme::population
