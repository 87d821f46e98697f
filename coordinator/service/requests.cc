#include "coordinator/service/requests.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "core/base/unicode.h"
#include "core/experiment/extension.h"
#include "core/results/selector.h"

namespace deme {
namespace {

absl::StatusOr<Extension> ExtensionOf(const v1::ExtendJobRequest& request,
                                      const v1::Experiment& experiment) {
  Extension extension;
  DEME_ASSIGN_OR_RETURN(const Design design, Design::Create(experiment));
  std::set<int64_t> chosen;
  for (const std::string& selector : request.conditions()) {
    DEME_ASSIGN_OR_RETURN(const auto conditions, results::SelectConditions(design, selector));
    chosen.insert(conditions.begin(), conditions.end());
  }
  extension.conditions.assign(chosen.begin(), chosen.end());
  if (request.replicates() != 0) extension.replicates = request.replicates();
  if (request.max_steps() != 0) extension.budget = request.max_steps();
  for (const auto& [name, length] :
       {std::pair("generations", request.generations()), std::pair("days", request.days())}) {
    if (length == 0) continue;
    extension.last_step = length;
    extension.length_names.emplace_back(name);
  }
  return extension;
}

bool IsWanted(const v1::JobStatus& job, const v1::ListRequest& request, const v1::User& user) {
  const v1::User& owner = job.owner();
  const bool is_own = owner.name() == user.name() && owner.personal() == user.personal();
  const auto& states = request.states();
  return (is_own || !request.mine()) &&
         (request.owner().empty() || request.owner() == owner.name()) &&
         (states.empty() || std::ranges::count(states, job.state()) > 0) &&
         absl::StrContains(Folded(job.name()), Folded(request.name()));
}

}  // namespace

v1::JobList ListJobs(Coordinator& coordinator, const v1::ListRequest& request,
                     const v1::User& user) {
  v1::JobList list;
  for (v1::JobStatus& job : coordinator.Jobs()) {
    if (request.brief()) job.clear_workers();
    if (IsWanted(job, request, user)) *list.add_jobs() = std::move(job);
  }
  return list;
}

absl::StatusOr<v1::EventList> ListEvents(Coordinator& coordinator,
                                         const v1::ListEventsRequest& request) {
  const double now = absl::ToDoubleSeconds(absl::Now() - absl::UnixEpoch());
  const double since = request.since_seconds();
  const int64_t limit = request.limit() > 0 ? std::min(request.limit(), kKeptEvents) : kKeptEvents;
  DEME_ASSIGN_OR_RETURN(const std::vector<v1::Event> events,
                        coordinator.Events({since > 0 ? std::max(0.0, now - since) : 0,
                                            request.job(), request.worker(), limit + 1}));
  v1::EventList list;
  list.set_more(std::ssize(events) > limit);
  list.mutable_events()->Add(events.begin() + (list.more() ? 1 : 0), events.end());
  return list;
}

absl::Status ExtendJob(Coordinator& coordinator, const v1::ExtendJobRequest& request,
                       const v1::User& user) {
  DEME_ASSIGN_OR_RETURN(const v1::Job job, coordinator.Job(request.job()));
  DEME_ASSIGN_OR_RETURN(const Extension extension, ExtensionOf(request, job.experiment()));
  DEME_ASSIGN_OR_RETURN(const v1::Experiment larger, Extended(job.experiment(), extension));
  return coordinator.Continue(request.job(), larger, user);
}

}  // namespace deme
