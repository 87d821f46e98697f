#pragma once

#include <cstdint>
#include <set>
#include <tuple>
#include <vector>

#include "core/base/status.h"
#include "deme/v1/worker.pb.h"
#include "tests/simulation/cluster/toy_model.h"

// A worker's half of a toy job that passes for a program, and the count of its executions.
namespace deme::simulation {

enum class Mishap : uint8_t { kNone, kCrash, kHang, kError };

// A job's seed, a condition, a replicate and, in a search, a step and an item.
using ProgramRun = std::tuple<uint64_t, int64_t, int64_t, int64_t, int64_t>;

// In a search, it is the last item of the first round of that replicate that meets the mishap.
struct Poison {
  int64_t replicate = 0;
  Mishap mishap = Mishap::kNone;
};

struct Attempt {
  v1::Completion completion;
  bool crashes = false;
  // Of a program: those that gave an answer, and then any that was broken off.
  std::vector<ProgramRun> finished;
  std::vector<ProgramRun> broken_off;
};

// What the task comes to by itself, or by the time that it is broken off after `most_seconds`.
Attempt RunToyProgram(const v1::Task& task, double speed, bool liar, Poison poison,
                      bool always_fails, double most_seconds);

// Counts the executions that no crash of a worker or the coordinator excuses.
class Executions {
 public:
  void Add(const std::vector<ProgramRun>& runs) {
    uncommitted_.insert(uncommitted_.end(), runs.begin(), runs.end());
  }
  // A liar has had a hand in these runs or searches, so they may be made again.
  void Excuse(const TaskIdentity& task);
  void Commit();
  void Discard() { uncommitted_.clear(); }

  absl::Status CheckNoneRepeats() const { return repeat_; }
  size_t count() const { return runs_.size(); }

 private:
  std::vector<ProgramRun> uncommitted_;
  std::set<ProgramRun> runs_;
  std::set<std::tuple<uint64_t, int64_t, int64_t>> excused_;
  absl::Status repeat_;
};

}  // namespace deme::simulation
