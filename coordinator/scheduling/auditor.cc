#include "coordinator/scheduling/auditor.h"

#include <algorithm>
#include <set>
#include <utility>

namespace deme {
namespace {

// Both sides of a comparison are serialised by this one program, so equal content gives equal
// bytes.
std::string Content(v1::TaskResult result) {
  result.clear_work();
  result.DiscardUnknownFields();
  return result.SerializeAsString();
}

}  // namespace

void Auditor::Consider(LeaseBook::Task task, const v1::TaskResult& result,
                       LeaseBook::Worker& worker) {
  if (share_ <= 0 || book_.workers().size() < 2) return;
  const bool is_due = worker.audit_credit >= 1;
  worker.audit_credit += share_ - (is_due ? 1 : 0);
  if (!is_due) return;

  if (task.assignment.task.has_block()) {
    v1::BlockTask& exact = *task.assignment.task.mutable_block();
    *exact.mutable_block() = result.stretch().block();
    exact.set_end_step(result.stretch().end_step());
    exact.clear_budget_seconds();
  }
  task.assignment.expected_work = result.work();
  LeaseBook::Task& audit = book_.AddTask(task.job, std::move(task.assignment));
  audit.avoid = worker.status.name();
  audit.audited = {worker.status.name(), Content(result)};
}

void Auditor::Compare(LeaseBook::Task task, const v1::TaskResult& result,
                      const std::string& worker) {
  ++counters_.audits;
  Opinion second{worker, Content(result)};
  if (second.result == task.audited->result) return;

  ++counters_.audit_disagreements;
  effects_.notes.push_back(
      {.is_warning = true,
       .text = absl::StrCat("workers ", task.audited->worker, " and ", worker,
                            " disagree on a task of job ", task.job, "; computing it here")});
  disputes_[++last_dispute_] = {task.job, {*std::move(task.audited), std::move(second)}};
  effects_.disputes[last_dispute_] = std::move(task.assignment.task);
  jobs_.Hold(task.job);
}

Auditor::Verdict Auditor::Judge(DisputeId dispute, const absl::StatusOr<v1::TaskResult>& truth) {
  const Dispute settled = std::move(disputes_.extract(dispute).mapped());
  jobs_.Unhold(settled.job);
  Verdict verdict{.job = settled.job};
  if (!truth.ok()) return verdict;
  const std::string right = Content(*truth);
  for (const Opinion& opinion : settled.opinions) {
    if (opinion.result != right) verdict.wrong_workers.push_back(opinion.worker);
  }
  return verdict;
}

void Auditor::DropHopeless(double now) {
  if (book_.workers().size() > 1) return;
  for (const TaskId id : std::set<TaskId>(book_.waiting_tasks())) {
    LeaseBook::Task* task = book_.FindTask(id);
    if (task == nullptr || !task->audited) continue;
    const auto is_author = [&](const auto& entry) {
      return entry.second.status.name() == task->avoid;
    };
    if (std::ranges::all_of(book_.workers(), is_author)) {
      jobs_.EndIfSettled(book_.RemoveTask(*task, now).job, now);
    }
  }
}

}  // namespace deme
