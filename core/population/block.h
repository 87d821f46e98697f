#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/base/status.h"
#include "core/math/watch.h"
#include "core/population/run.h"
#include "deme/v1/task.pb.h"

namespace deme::population {

// The runs of a task, which go in lockstep, and the stretch that they are making. Both ways of
// computing a run, in one place and spread out, go through here.
class Block {
 public:
  // Checks the task and its states.
  static absl::StatusOr<std::unique_ptr<Block>> Open(std::unique_ptr<Problem> problem,
                                                     const v1::BlockTask& task);

  Problem& problem() const { return *problem_; }
  const Schedule& schedule() const { return schedule_; }
  std::vector<Run>& runs() { return runs_; }
  int64_t next_generation() const { return runs_.front().next_generation(); }
  int64_t end_generation() const { return end_generation_; }
  // Whether it has no more generations to breed.
  bool finished() const { return next_generation() == end_generation_ || runs_.front().ended(); }
  // Of one run, as in `RunLength`.
  int64_t Progress() const {
    return schedule_.length().Progress(next_generation(), runs_.front().spent());
  }

  // Takes the summaries of `next_generation()`, by run and then by island.
  void CloseGeneration(std::span<const GenerationSummary> summaries);

  // Holds here whatever finals its runs are due.
  absl::Status HoldFinals(Watch& watch);

  // The generations since the last call. Gives CANCELLED if the watch says so.
  absl::StatusOr<v1::Stretch> TakeStretch(Watch& watch);

 private:
  Block(std::unique_ptr<Problem> problem, const v1::BlockTask& task);

  void StartStretch();
  void AddRows();

  std::unique_ptr<Problem> problem_;
  Schedule schedule_;
  v1::Block block_;
  int64_t record_every_;
  int64_t end_generation_;
  std::vector<Run> runs_;
  // Each run's newest generation.
  std::vector<GenerationSummary> newest_;
  v1::Stretch stretch_;
};

}  // namespace deme::population
