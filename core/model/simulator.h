#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "core/base/status.h"
#include "core/math/watch.h"
#include "deme/v1/task.pb.h"

namespace deme {

// One run whose loop the coordinator drives, so that many workers can share each round of it. A
// round is a generation's trials, or the islands' generations up to their next migration. Calls
// come one at a time, from any thread, and may take long.
class SpreadRun {
 public:
  virtual ~SpreadRun() = default;

  // Starts the next round and gives its number of items, at least 1. Requires `!finished()`.
  virtual int64_t BeginRound() = 0;
  // The task for items [first, first + count) of this round, which have yet to be accepted.
  virtual v1::PieceTask Cut(int64_t first, int64_t count) = 0;
  // Takes that task's result. A malformed one is refused and changes nothing.
  virtual absl::Status Accept(int64_t first, int64_t count, const std::string& result) = 0;
  // Requires every item of the round to have been accepted.
  virtual void EndRound() = 0;

  virtual int64_t next_step() const = 0;
  virtual bool finished() const = 0;
  // Whether the next round, or the one under way, examines the last step's champions. No stretch
  // can be taken before it has ended, and each of its items is worth a task.
  virtual bool in_finals() const { return false; }
  // As in `v1::Stretch`.
  virtual int64_t spent() const { return 0; }

  // Between rounds: the steps since the last call, exactly as `Simulator::Advance` would give them.
  // Gives CANCELLED once `watch.Pulse()` is false.
  virtual absl::StatusOr<v1::Stretch> TakeStretch(Watch& watch) = 0;
};

// What a scheduler may know about one condition's runs.
struct RunShape {
  // A run's steps are 0 to `last_step`.
  int64_t last_step = 0;
  // Whether a job's progress counts steps after step 0, rather than finished runs.
  bool counts_steps = false;
  // A block of this many runs uses a core better than a smaller one does.
  int64_t efficient_runs = 1;
  // Keeps a block's stretch and states well within the limit on a message.
  int64_t max_runs = 1;
  // Items in a typical round of a `SpreadRun`; 0 if runs cannot be spread.
  int64_t round_items = 0;
  // Steps that such a round covers.
  int64_t round_steps = 1;
  // Pieces are best cut in multiples of this many items.
  int64_t granule = 1;
  // Unless 0, a run also ends with the first step that brings its `v1::Stretch::spent` to this.
  // `max_runs` is then 1.
  int64_t budget = 0;
  // About the most that a spread run holds, and that one of its items adds to a task or result.
  int64_t state_bytes = 0;
  int64_t item_bytes = 0;
  // Whether one item may take minutes. A piece that is given a `v1::Headway` then pauses.
  bool has_long_items = false;
  // Whether its runs are a user's own code. That needs permission (core/model/permission.h), need
  // not repeat, and may fail in one run and not in the next.
  bool runs_programs = false;
};

// A run's first steps, of which only a sample was computed and the rest is made up.
struct Rehearsal {
  v1::Stretch stretch;
  // The part of those steps' work that had been done when the budget was last asked about.
  double share = 1;
};

// A kind of simulation, as the cluster sees it. Implementations hold no state. `settings` always
// has this model's kind, and keeps the bounds that the schema states for single keys.
class Simulator {
 public:
  virtual ~Simulator() = default;

  // Checks the rules that span keys. The message starts with the dotted key at fault and ": ".
  virtual absl::Status Validate(const v1::Model& settings) const = 0;
  virtual RunShape Shape(const v1::Model& settings, const v1::Record& record) const = 0;

  // These two give CANCELLED once `watch.Pulse()` is false. A program's give the runs that it has
  // finished by then.
  virtual absl::StatusOr<v1::TaskResult> Advance(const v1::BlockTask& task, Watch& watch) const = 0;
  virtual absl::StatusOr<v1::TaskResult> ComputePiece(const v1::PieceTask& /*task*/,
                                                      Watch& /*watch*/) const {
    return absl::InvalidArgumentError("this model's runs cannot be spread");
  }

  // For estimates, where a step of a block of one run is too long to wait for. The rehearsal is of
  // all the task's steps. CANCELLED if the model has no way to do that.
  virtual absl::StatusOr<Rehearsal> Rehearse(const v1::BlockTask& /*task*/,
                                             Watch& /*watch*/) const {
    return absl::CancelledError("this model's steps cannot be sampled");
  }

  // Whether the record of a stretch from outside has the sizes and ranges that readers rely on.
  virtual absl::Status CheckRecord(const v1::Model& settings, const v1::Record& record,
                                   const v1::Stretch& stretch) const = 0;

  // Takes from a stretch that was computed again what the release that stored it did not record.
  virtual void LeaveAsStored(const v1::Stretch& /*stored*/, v1::Stretch& /*computed*/) const {}

  // Takes over a block of one run.
  virtual absl::StatusOr<std::unique_ptr<SpreadRun>> Spread(const v1::BlockTask& /*task*/) const {
    return absl::InvalidArgumentError("this model's runs cannot be spread");
  }

  // What a block's task needs of the settings, where those hold much that is for other runs.
  virtual v1::Model SettingsFor(const v1::Model& settings, const v1::Block& /*block*/) const {
    return settings;
  }
};

}  // namespace deme
