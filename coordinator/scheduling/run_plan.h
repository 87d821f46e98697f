#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "coordinator/scheduling/workload.h"
#include "core/store/ledger.h"

namespace deme {

// A block's condition and first replicate.
using BlockKey = std::pair<int64_t, int64_t>;

inline BlockKey KeyOf(const v1::Block& block) {
  return {block.condition(), block.first_replicate()};
}

inline v1::Block MakeBlock(int64_t condition, int64_t first_replicate, int64_t runs) {
  v1::Block block;
  block.set_condition(condition);
  block.set_first_replicate(first_replicate);
  block.set_runs(runs);
  return block;
}

// What one run that has reached `end_step` adds to a job's `done`. `spent` is as in `v1::Stretch`.
int64_t Progress(const RunShape& shape, int64_t end_step, int64_t spent);

// Which of a job's runs remain, and from which step. It follows from the workload and the ledger
// alone, so a restart, a resume, an extension and a rollback are all one thing: `Load` a new plan.
// Conditions are opened as they are reached, and forgotten when they are settled. They advance
// together, so that a partial sweep can be read, unless there are too many to keep open.
class RunPlan {
 public:
  struct Waiting {
    v1::Block block;
    // Runs at step 0 have not begun, and may be taken in smaller blocks.
    int64_t step = 0;
    // They crashed a worker together, so each goes alone.
    bool singly = false;
  };

  RunPlan(JobId job, const Workload& workload, Ledger& ledger);
  // Only reads the ledger, so it may run outside an event. It passes over the `busy` conditions,
  // whose results still come in. `Begin` must follow in an event.
  absl::Status Load(std::set<int64_t> busy, Watch& watch);
  // `taken` are the blocks of busy conditions that are out being computed.
  absl::Status Begin(const std::vector<v1::Block>& taken);

  // The earliest runs that are not out being computed; null if there are none for
  // now. Their condition has its settings until the next call.
  absl::StatusOr<const Waiting*> Front();
  // The earliest waiting runs of one condition, however far ahead; null if there are none.
  absl::StatusOr<const Waiting*> FrontOf(int64_t index);
  // Gives an open condition its settings, as `Front` does.
  absl::Status Unpark(int64_t index);
  // Takes the first `runs` of the waiting block at `key`.
  v1::Block Take(BlockKey key, int64_t runs);
  // The first run of a block that was taken. The others, which must not have begun, wait again.
  v1::Block KeepFirst(const v1::Block& taken);

  // What came of a block that was taken. Whatever remains of it waits again.
  absl::Status Record(const v1::Block& taken, const SealedStretch& stretch,
                      const std::set<std::string>& workers);
  // A block that cannot get past `step`. One run fails; several start again, each on its own.
  absl::Status GiveUp(const v1::Block& taken, int64_t step, const std::string& cause);

  // These four are for conditions with runs at the front or taken.
  const Condition& condition(int64_t index) const { return open_.at(index).condition; }
  // The measured work of one step of one run; 0 if unknown.
  double step_work(int64_t index) const { return open_.at(index).step_work; }
  void NoteStepWork(int64_t index, double work);
  // What the run at `key` had spent when it was last recorded.
  int64_t Spent(BlockKey key) const;

  // Both guess at the conditions that are not open yet.
  int64_t WaitingRuns() const { return waiting_runs_ + UnopenedRuns(); }
  int64_t UnsettledRuns() const { return unsettled_runs_ + UnopenedRuns(); }

  bool abreast() const { return abreast_; }
  bool settled() const { return open_.empty() && next_condition_ == workload_->conditions(); }
  int64_t done() const { return done_; }
  int64_t total() const { return total_; }
  int64_t failed_runs() const { return failed_runs_; }
  const std::string& first_failure() const { return first_failure_; }

 private:
  struct OpenCondition {
    Condition condition;
    // Replicates below this are wanted. A stopping rule raises it look by look.
    int64_t wanted = 0;
    // Of those, the finished and the failed.
    int64_t settled = 0;
    bool has_failure = false;
    // Its settings were let go until its turn comes.
    bool parked = false;
    // They are too large to keep between its turns.
    bool bulky = false;
    double step_work = 0;
    // Blocks found in the ledger that are not wanted yet, by first replicate.
    std::map<int64_t, BlockProgress> stored;
    // First replicates of finished blocks that the gauge has not seen.
    std::set<int64_t> ungauged;
    // Under a budget, by replicate: what the runs that have begun and not ended have spent.
    std::map<int64_t, int64_t> spent;
  };

  // A block's place in the order of work.
  using Place = std::pair<int64_t, int64_t>;

  Place PlaceOf(BlockKey key) const { return abreast_ ? Place(key.second, key.first) : key; }
  absl::Status DropUnwanted();
  absl::Status OpenDue();
  absl::Status OpenNext() { return Open(next_condition_++, {}); }
  absl::Status Open(int64_t index, const std::vector<v1::Block>& taken);
  // If it is open.
  void Park(int64_t index);
  // Parks the condition that was last turned to, if it is bulky.
  void TurnTo(int64_t index);
  // Raises `wanted`, and accounts for the replicates that this adds.
  absl::Status Want(int64_t index, int64_t replicates);
  absl::Status Adopt(int64_t index, const BlockProgress& stored, int64_t spent);
  absl::StatusOr<int64_t> StoredSpent(int64_t index, const BlockProgress& stored) const;
  // Once all wanted runs are settled: asks for more, or closes the condition.
  absl::Status Review(int64_t index);
  absl::StatusOr<bool> NeedsMoreRuns(int64_t index);

  void Wait(const v1::Block& block, int64_t step, bool singly = false);
  void Advance(const v1::Block& block, int64_t first_step, int64_t end_step, int64_t spent);
  void CountFailure(const v1::Block& block, const std::string& cause);
  int64_t UnopenedRuns() const {
    return (workload_->conditions() - next_condition_) * typical_runs_;
  }

  JobId job_;
  const Workload* workload_;
  Ledger* ledger_;
  bool abreast_;

  int64_t next_condition_ = 0;
  int64_t stored_conditions_ = 0;
  std::map<int64_t, OpenCondition> open_;
  int64_t current_condition_ = 0;
  std::set<int64_t> busy_;
  std::map<Place, Waiting> waiting_;
  // Blocks in the ledger that are of no use.
  std::vector<v1::Block> unwanted_;

  int64_t waiting_runs_ = 0;
  int64_t unsettled_runs_ = 0;
  int64_t typical_runs_ = 1;
  int64_t done_ = 0;
  int64_t total_;
  int64_t failed_runs_ = 0;
  std::string first_failure_;
};

}  // namespace deme
