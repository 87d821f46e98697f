#include "coordinator/scheduling/headways.h"

#include <memory>
#include <vector>

#include "coordinator/scheduling/printable_line.h"
#include "core/math/seal.h"

namespace deme {

bool Headways::TakeOfProgram(Lease& lease, const v1::TaskResult& result, double now) {
  const v1::Headway& headway = result.headway();
  const bool is_news = result.has_piece() ||
                       headway.state() != lease.task->assignment.task.piece().headway().state();
  if (is_news && !Keep(lease, headway.state(), now)) return false;
  if (headway.failure().empty()) return true;
  const std::string cause = PrintableLine(headway.failure());
  // A program that has never started on that worker says nothing of the candidate.
  const bool blames_candidate =
      !headway.could_not_start() ||
      jobs_.FindActive(lease.task->job)->work->HasRunOn(lease.worker->status.name());
  dispatcher_.Charge(lease, lease.counted_busy_seconds);
  strikes_.Against(
      lease, {.cause = "reported: " + cause, .candidate_cause = blames_candidate ? cause : ""},
      now);
  return false;
}

void Headways::TakeOfTrainings(Lease& lease, const v1::Completion& completion, double now) {
  LeaseBook::Task& task = *lease.task;
  // It would take the place of the only good one.
  if (!WithoutSeal(completion.result().headway().state())) {
    return strikes_.Against(lease, {.cause = "sent a damaged state of its trainings"}, now);
  }
  if (auditor_.Picks(task, *lease.worker)) {
    auditor_.Audit(
        {.job = task.job,
         .assignment = task.assignment,
         .answer = Answer{.worker = lease.worker->status.name(),
                          .result = std::make_shared<v1::TaskResult>(completion.result())}});
  }
  // A rival in a race would come back with less.
  for (Lease* rival : std::vector(task.leases)) {
    if (rival != &lease) book_.Revoke(*rival, now);
  }
  if (Keep(lease, completion.result().headway().state(), now)) dispatcher_.HandBack(lease, now);
}

bool Headways::Keep(Lease& lease, const std::string& state, double now) {
  LeaseBook::Task& task = *lease.task;
  // Attempts are counted for each run of a program, and each part of a training.
  task.retries = {};
  if (!task.assignment.runs_programs) task.avoid.clear();
  const absl::Status kept = jobs_.FindActive(task.job)->work->KeepHeadway(
      task.assignment, state, lease.counted_busy_seconds, lease.worker->status.name());
  if (!kept.ok()) jobs_.Fail(task.job, kept, now);
  return kept.ok();
}

}  // namespace deme
