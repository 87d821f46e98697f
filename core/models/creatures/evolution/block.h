#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/base/status.h"
#include "core/math/watch.h"
#include "core/models/creatures/evolution/run.h"
#include "deme/v1/task.pb.h"

namespace deme::evolution {

// The runs of a task, which go in lockstep, and the stretch that they are making. Both ways of
// computing a run, in one place and spread out, go through here.
class Block {
 public:
  // Checks the task and its states.
  static absl::StatusOr<std::unique_ptr<Block>> Open(const v1::BlockTask& task);

  const Rules& rules() const { return rules_; }
  std::vector<Run>& runs() { return runs_; }
  int64_t next_generation() const { return runs_.front().next_generation(); }
  int64_t end_generation() const { return end_generation_; }
  bool finished() const { return next_generation() == end_generation_; }

  // Takes the tallies of `next_generation()`, by run and then by island.
  void CloseGeneration(std::span<const Tally> tallies);

  // The generations since the last call. If they reach the runs' last, this tries the champions
  // again, and gives CANCELLED if the watch says so.
  absl::StatusOr<v1::Stretch> TakeStretch(Watch& watch);

 private:
  explicit Block(const v1::BlockTask& task);

  void StartStretch();
  void AddRows();

  Rules rules_;
  v1::Block block_;
  int64_t record_every_;
  int64_t end_generation_;
  std::vector<Run> runs_;
  // Each run's newest generation.
  std::vector<Tally> newest_;
  v1::Stretch stretch_;
};

}  // namespace deme::evolution
