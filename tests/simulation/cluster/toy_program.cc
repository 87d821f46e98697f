#include "tests/simulation/cluster/toy_program.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_join.h"
#include "tests/simulation/cluster/toy_model.h"

namespace deme::simulation {

Attempt RunToyProgram(const v1::Task& task, double speed, bool liar, Poison poison,
                      bool always_fails, double most_seconds) {
  const ToyJob job = JobOf(task);
  const TaskIdentity identity = IdentityOf(task);
  const bool is_piece = task.has_piece();
  const int64_t runs = is_piece ? identity.items : identity.block.runs();
  const double run_seconds = job.step_seconds / std::max(1, job.items) / speed;
  const double budget = is_piece ? task.piece().budget_seconds() : task.block().budget_seconds();

  Attempt attempt;
  // A piece's state has a letter for each of its finished runs.
  int64_t done = std::ssize(task.piece().headway().state());
  double seconds = 0;
  bool fails = false;
  if (done < runs && !task.piece().headway().failure().empty()) {
    ++done;
    seconds = 1e-6;
  }
  for (; done < runs && seconds < budget; ++done) {
    const int64_t replicate = identity.block.first_replicate() + (is_piece ? 0 : done);
    const int64_t item = is_piece ? identity.first_item + done : 0;
    const ProgramRun run(identity.seed, identity.block.condition(), replicate, identity.step, item);
    if (seconds + run_seconds > most_seconds) {
      attempt.broken_off = {run};
      break;
    }
    seconds += run_seconds;
    const bool is_poisoned = poison.mishap != Mishap::kNone && replicate == poison.replicate &&
                             identity.step == 0 && item + 1 >= job.items;
    attempt.crashes = is_poisoned && poison.mishap == Mishap::kCrash;
    fails = is_poisoned || always_fails;
    if (fails) break;
    attempt.finished.push_back(run);
  }

  v1::Completion& completion = attempt.completion;
  completion.set_run_seconds(seconds);
  const std::string failure = fails ? "out of luck" : "";
  if (is_piece) {
    if (done == runs) *completion.mutable_result() = ComputeToy(task, speed, liar).result;
    completion.mutable_result()->set_work(seconds * speed);
    completion.mutable_result()->mutable_headway()->set_state(std::string(done, 'x'));
    completion.mutable_result()->mutable_headway()->set_failure(failure);
  } else if (done > 0) {
    v1::Task finished = task;
    finished.mutable_block()->mutable_block()->set_runs(done);
    finished.mutable_block()->clear_budget_seconds();
    *completion.mutable_result() = ComputeToy(finished, speed, liar).result;
    completion.set_next_run_error(failure);
  } else if (fails) {
    completion.set_error(failure);
  }
  return attempt;
}

void Executions::Excuse(const TaskIdentity& task) {
  for (int64_t run = 0; run < task.block.runs(); ++run)
    excused_.emplace(task.seed, task.block.condition(), task.block.first_replicate() + run);
}

void Executions::Commit() {
  for (const ProgramRun& run : std::exchange(uncommitted_, {})) {
    const auto& [seed, condition, replicate, step, item] = run;
    if (runs_.insert(run).second || excused_.contains({seed, condition, replicate})) continue;
    repeat_.Update(
        absl::InternalError("a program's run was made twice: " + absl::StrJoin(run, ", ")));
  }
}

}  // namespace deme::simulation
