#include "coordinator/scheduling/auditor.h"

#include <algorithm>
#include <set>
#include <utility>

namespace deme {
namespace {

// Makes `task` ask for just as much as `result` claims, as far as that is its own.
void NarrowTo(const v1::TaskResult& result, v1::Task& task) {
  if (task.piece().has_headway()) {
    task.mutable_piece()->mutable_headway()->set_chances(result.headway().chances());
    task.mutable_piece()->clear_budget_seconds();
  }
  if (!task.has_block()) return;
  v1::BlockTask& exact = *task.mutable_block();
  const v1::Stretch& stretch = result.stretch();
  if (exact.first_step() == 0) {
    exact.mutable_block()->set_runs(
        std::clamp<int64_t>(stretch.block().runs(), 1, exact.block().runs()));
  }
  exact.set_end_step(std::clamp(stretch.end_step(), exact.first_step() + 1, exact.end_step()));
  exact.clear_budget_seconds();
}

}  // namespace

bool Auditor::Picks(const LeaseBook::Task& task, LeaseBook::Worker& worker) const {
  if (task.assignment.runs_programs) return false;
  if (share_ <= 0 || book_.workers().size() < 2) return false;
  const bool is_due = worker.audit_credit >= 1;
  worker.audit_credit += share_ - (is_due ? 1 : 0);
  return is_due;
}

void Auditor::Audit(LeaseBook::Task task) {
  const Answer& answer = *task.answer;
  NarrowTo(*answer.result, task.assignment.task);
  task.assignment.expected_work = answer.result->work();
  LeaseBook::Task& audit = book_.AddTask(task.job, std::move(task.assignment));
  audit.avoid = answer.worker;
  audit.audited.emplace(answer.worker, std::move(*answer.result));
}

void Auditor::Compare(LeaseBook::Task task, Opinion second) {
  ++counters_.audits;
  const std::string& first = task.audited->worker;
  if (second.AgreesWith(*task.audited)) {
    return jobs_.NoteAudit({"audit",
                            absl::StrCat("worker ", second.worker, " confirmed a result of worker ",
                                         first, " for job ", task.job),
                            task.job, first});
  }

  ++counters_.audit_disagreements;
  const std::string cause = absl::StrCat("worker ", first, " and worker ", second.worker,
                                         " disagree on a task of job ", task.job);
  Dispute dispute{.job = task.job};
  dispute.opinions.push_back(*std::move(task.audited));
  dispute.opinions.push_back(std::move(second));
  Open(std::move(dispute), {std::move(task.assignment.task), task.assignment.bulk}, cause);
}

void Auditor::Question(const LeaseBook::Task& task, const Answer& answer, const std::string& flaw) {
  // The coordinator never runs a program, and could prove nothing by it.
  if (task.assignment.runs_programs) return;
  LeaseBook::Worker* worker = book_.FindWorker(answer.session);
  if (worker != nullptr && !worker->barred_jobs.insert(task.job).second) return;
  Effects::Dispute exact{task.assignment.task, task.assignment.bulk};
  NarrowTo(*answer.result, exact.task);
  Dispute dispute{.job = task.job, .barred = answer.session};
  dispute.opinions.emplace_back(answer.worker, std::move(*answer.result));
  Open(std::move(dispute), std::move(exact),
       absl::StrCat("worker ", answer.worker, " sent a malformed result for job ", task.job, " (",
                    flaw, ")"));
}

void Auditor::Open(Dispute dispute, Effects::Dispute task, const std::string& cause) {
  journal_.Add({.kind = "dispute",
                .text = cause + "; computing it here",
                .job = dispute.job,
                .worker = dispute.opinions.front().worker,
                .is_warning = true});
  jobs_.Hold(dispute.job);
  disputes_[++last_dispute_] = std::move(dispute);
  effects_.disputes[last_dispute_] = std::move(task);
}

Auditor::Blame Auditor::Judge(DisputeId dispute, absl::StatusOr<v1::TaskResult> truth) {
  const Dispute settled = std::move(disputes_.extract(dispute).mapped());
  jobs_.Unhold(settled.job);
  if (LeaseBook::Worker* worker = book_.FindWorker(settled.barred)) {
    worker->barred_jobs.erase(settled.job);
  }
  Blame blame{.job = settled.job};
  if (!truth.ok()) return blame;
  const Opinion right("", *std::move(truth));
  for (const Opinion& opinion : settled.opinions) {
    if (!opinion.AgreesWith(right)) blame.wrong_workers.push_back(opinion.worker);
  }
  return blame;
}

void Auditor::DropHopeless(double now) {
  for (const TaskId id : std::set<TaskId>(book_.waiting_tasks())) {
    LeaseBook::Task* task = book_.FindTask(id);
    if (task == nullptr || !task->audited) continue;
    const auto could_do_it = [&](const auto& entry) {
      return entry.second.status.name() != task->avoid;
    };
    if (std::ranges::none_of(book_.workers(), could_do_it)) {
      jobs_.EndIfSettled(book_.RemoveTask(*task, now).job, now);
    }
  }
}

}  // namespace deme
