#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "coordinator/scheduling/workload.h"

// A model that takes simulated time and almost no real time. A run is one number, stirred at each
// step, so a step that is lost, repeated or out of order changes its end.
namespace deme::simulation {

struct ToyJob {
  uint64_t seed = 1;
  int conditions = 1;
  int replicates = 1;
  int last_step = 10;
  // With items, runs step together and can be spread, like an evolution's trials. Without, they go
  // one by one, like an ecosystem's.
  int items = 0;
  // Above 1, an item is an island, which goes this many steps in a round.
  int round_steps = 1;
  // Pieces come in multiples of this many items, unless those are islands.
  int granule = 8;
  // A step cannot be divided, other than by its items.
  double step_seconds = 0.01;
  // Every record is taken for malformed, as by a bug in the check.
  bool fails_check = false;
  // It passes for a user's program, each of whose runs is a replicate or, with items, an item.
  bool is_program = false;
  // The rest needs items. Under a budget, a step costs 1, 2 or 3, by its replicate.
  int budget = 0;
  // A spread run then ends with one more round, of three items.
  bool has_finals = false;
  // Of a run's state, which its items share.
  int megabytes = 0;
  // Its items are trainings, which can pause. Not with islands.
  bool trains = false;
};

v1::Experiment ToyExperiment(const ToyJob& job);
bool SearchesProgram(const v1::Experiment& experiment);
absl::StatusOr<std::shared_ptr<const Workload>> ToyWorkload(const v1::Experiment& experiment);

// The end of each run of one condition, by a plain loop that also applies the stopping rule.
std::vector<uint64_t> ExpectedEnds(const v1::Experiment& experiment, int64_t condition);
// The step before which a run ends.
int64_t EndStep(const v1::Experiment& experiment, int64_t replicate);
uint64_t EndOf(const v1::Stretch& stretch, int64_t run);

struct ToyResult {
  v1::TaskResult result;
  double seconds = 0;
};

// A `liar` gives a well-formed, wrong result.
ToyResult ComputeToy(const v1::Task& task, double speed, bool liar);

// For the first piece of a round of trials, the round's items; otherwise 0.
int64_t TrialsBegunBy(const v1::Task& task);

// The seed of the task's job, and the runs that the task has a part of.
struct TaskIdentity {
  uint64_t seed = 0;
  v1::Block block;
  // Of a piece.
  int64_t step = 0;
  int64_t first_item = 0;
  int64_t items = 0;
};
TaskIdentity IdentityOf(const v1::Task& task);
ToyJob JobOf(const v1::Task& task);

}  // namespace deme::simulation
