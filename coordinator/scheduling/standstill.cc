#include "coordinator/scheduling/standstill.h"

#include <algorithm>

#include "coordinator/scheduling/limits.h"

namespace deme {
namespace {

constexpr char kNoConsent[] =
    "waiting for a worker with --allow-programs and --credentials: none is connected";
constexpr char kBeingChecked[] = "waiting while the coordinator checks a worker's result";

std::string WhyQueued(const Standstill& standstill, const LeaseBook& book) {
  if (book.FleetFor(standstill.work->runs_programs()).workers == 0) return kNoConsent;
  if (standstill.is_held) return kBeingChecked;
  return "waiting for its turn: other jobs hold the workers' threads";
}

// Null if `holds` is true of none of the job's leases.
const LeaseBook::Lease* FirstLease(const LeaseBook& book, JobId job, const auto& holds) {
  for (const LeaseBook::Lease* lease : book.AllLeasesOf(job)) {
    if (holds(*lease)) return lease;
  }
  return nullptr;
}

std::string WhyStill(const Standstill& standstill, const LeaseBook& book, double now) {
  if (standstill.seconds < limits::kNoticeableWait) return "";
  const auto* silent = FirstLease(book, standstill.job, [&](const LeaseBook::Lease& lease) {
    return now - lease.worker->heard_at > limits::kNoticeableWait;
  });
  if (silent != nullptr) {
    return absl::StrCat("waiting for worker ", silent->worker->status.name(),
                        ", which is silent; if it stays so, its tasks are handed on");
  }
  for (const TaskId id : book.TasksOf(standstill.job)) {
    const LeaseBook::Task& task = book.task(id);
    if (task.retries.fresh() || task.audited || task.avoid.empty()) continue;
    return absl::StrCat("trying a task again that failed on worker ", task.avoid);
  }

  if (standstill.seconds < std::max(limits::kStandstill, 2 * standstill.usual_seconds)) return "";
  const auto* stuck = FirstLease(book, standstill.job, [&](const LeaseBook::Lease& lease) {
    return lease.progressed_at && now - *lease.progressed_at > limits::kNoticeableWait;
  });
  if (stuck != nullptr) {
    return absl::StrCat("a task on worker ", stuck->worker->status.name(),
                        " shows no progress; it is tried again after task_timeout");
  }
  if (standstill.is_held) return kBeingChecked;
  if (standstill.work->IsBusy()) return "the coordinator is breeding, scoring or saving its runs";
  const auto* oldest = FirstLease(book, standstill.job, [](const LeaseBook::Lease& lease) {
    return lease.progressed_at.has_value();
  });
  if (oldest == nullptr || !standstill.work->runs_programs())
    return "its tasks are under way, and take long";
  const v1::Block& block = oldest->task->assignment.block;
  const bool is_piece = oldest->task->assignment.is_program_piece();
  return absl::StrCat("waiting for the program on worker ", oldest->worker->status.name(),
                      is_piece ? ", for a candidate of condition " : ", for condition ",
                      block.condition(), ", replicate ",
                      block.first_replicate() + (is_piece ? 0 : oldest->done),
                      standstill.work->experiment().has_task_timeout()
                          ? ""
                          : "; it has no time limit unless task_timeout is set");
}

}  // namespace

std::string ReasonFor(const Standstill& standstill, const LeaseBook& book, double now) {
  const JobWork* work = standstill.work;
  if (book.workers().empty()) {
    const bool runs_programs = work != nullptr && work->runs_programs();
    return runs_programs ? kNoConsent : "waiting for workers: none is connected";
  }
  if (work == nullptr) return "waiting while its earlier results are read";
  if (standstill.is_running || work->IsBusy()) return WhyStill(standstill, book, now);
  return WhyQueued(standstill, book);
}

}  // namespace deme
