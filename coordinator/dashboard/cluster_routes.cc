#include "coordinator/dashboard/cluster_routes.h"

#include <google/protobuf/util/json_util.h>

#include <functional>
#include <string>

#include "absl/strings/numbers.h"
#include "coordinator/dashboard/job_routes.h"
#include "coordinator/service/requests.h"
#include "core/base/refusal.h"
#include "core/model/job_state.h"
#include "core/views/cluster_views.h"

namespace deme::dashboard {
namespace {

constexpr int64_t kUsualEvents = 1000;
constexpr size_t kMaxChangeBytes = 1 << 16;

// Who changes a job. A browser tells no login, so without a person it is known only by its rights.
v1::User ActorOf(const http::Request& request) {
  v1::User user = UserOf(request);
  if (!user.personal()) user.set_name("the cluster's operator");
  return user;
}

// As in ?all, ?all=1 or ?all=true.
absl::StatusOr<bool> SwitchIn(const http::Request& request, const std::string& name) {
  bool on = request.parameters.contains(name);
  const std::string text = request.Parameter(name);
  if (text.empty() || absl::SimpleAtob(text, &on)) return on;
  return Refusal(name, ": must be true or false");
}

absl::StatusOr<int64_t> CountIn(const http::Request& request, const std::string& name,
                                int64_t usual = 0) {
  const std::string text = request.Parameter(name);
  if (text.empty() || (absl::SimpleAtoi(text, &usual) && usual > 0)) return usual;
  return Refusal(name, ": must be a whole number above 0");
}

absl::StatusOr<http::Response> Jobs(Coordinator* coordinator, const http::Request& request) {
  v1::ListRequest filter;
  DEME_ASSIGN_OR_RETURN(const bool mine, SwitchIn(request, "mine"));
  DEME_ASSIGN_OR_RETURN(const bool brief, SwitchIn(request, "brief"));
  DEME_ASSIGN_OR_RETURN(const auto states, JobStatesNamed(request.Parameter("state")));
  filter.set_mine(mine);
  filter.set_brief(brief);
  filter.mutable_states()->Add(states.begin(), states.end());
  filter.set_name(request.Parameter("name"));
  filter.set_owner(request.Parameter("owner"));
  const v1::JobList list = ListJobs(*coordinator, filter, UserOf(request));
  return http::Response{.body = views::JobsView({list.jobs().begin(), list.jobs().end()})};
}

absl::StatusOr<http::Response> Workers(Coordinator* coordinator, const http::Request& request) {
  DEME_ASSIGN_OR_RETURN(const bool all, SwitchIn(request, "all"));
  return http::Response{.body = views::WorkersView(coordinator->Workers(all))};
}

absl::StatusOr<http::Response> Events(Coordinator* coordinator, const http::Request& request) {
  DEME_ASSIGN_OR_RETURN(const int64_t since, CountIn(request, "since"));
  DEME_ASSIGN_OR_RETURN(const int64_t job, CountIn(request, "job"));
  DEME_ASSIGN_OR_RETURN(const int64_t limit, CountIn(request, "limit", kUsualEvents));
  v1::ListEventsRequest filter;
  filter.set_since_seconds(static_cast<double>(since));
  filter.set_job(job);
  filter.set_limit(limit);
  filter.set_worker(request.Parameter("worker"));
  DEME_ASSIGN_OR_RETURN(const v1::EventList list, ListEvents(*coordinator, filter));
  return http::Response{
      .body = views::EventsView({list.events().begin(), list.events().end()}, list.more())};
}

template <typename Message>
absl::StatusOr<Message> BodyOf(const http::Request& request, const char* example) {
  Message message;
  if (request.body.size() <= kMaxChangeBytes &&
      google::protobuf::util::JsonStringToMessage(request.body, &message).ok() &&
      message.ByteSizeLong() > 0 && message.job() == 0) {
    return message;
  }
  return Refusal("the body must be a JSON object such as ", example);
}

absl::Status Extend(Coordinator* coordinator, int64_t job, const http::Request& request) {
  DEME_ASSIGN_OR_RETURN(auto extension, BodyOf<v1::ExtendJobRequest>(
                                            request, R"({"replicates": 100, "conditions": ["3"]}, )"
                                                     R"({"generations": 500} or {"days": 500})"));
  extension.set_job(job);
  return ExtendJob(*coordinator, extension, ActorOf(request));
}

absl::Status SetPriority(Coordinator* coordinator, int64_t job, const http::Request& request) {
  DEME_ASSIGN_OR_RETURN(const auto change,
                        BodyOf<v1::SetPriorityRequest>(request, R"({"priority": 10})"));
  return coordinator->SetPriority(job, change.priority(), ActorOf(request));
}

// Answers with the job's new status.
void AddChange(http::Server& server, Coordinator& coordinator, const std::string& name,
               std::function<absl::Status(int64_t, const http::Request&)> change) {
  server.Post("/api/v1/jobs/{job}/" + name,
              [&coordinator, change = std::move(change)](
                  const http::Request& request) -> absl::StatusOr<http::Response> {
                DEME_ASSIGN_OR_RETURN(const int64_t id, JobIdOf(request));
                DEME_RETURN_IF_ERROR(change(id, request));
                DEME_ASSIGN_OR_RETURN(const v1::JobStatus status, coordinator.Status(id));
                return http::Response{.body = views::StatusView(status)};
              });
}

absl::StatusOr<http::Response> Delete(Coordinator* coordinator, const http::Request& request) {
  DEME_ASSIGN_OR_RETURN(const int64_t id, JobIdOf(request));
  DEME_RETURN_IF_ERROR(coordinator->Control(id, v1::JOB_ACTION_DELETE, ActorOf(request)));
  return http::Response{.body = absl::StrCat(R"({"deleted":)", id, "}")};
}

}  // namespace

v1::User UserOf(const http::Request& request) {
  v1::User user;
  user.set_name(request.person);
  user.set_personal(!request.person.empty());
  return user;
}

void AddClusterRoutes(http::Server& server, Coordinator& coordinator) {
  server.Get("/api/v1/jobs", std::bind_front(Jobs, &coordinator));
  server.Get("/api/v1/workers", std::bind_front(Workers, &coordinator));
  server.Get("/api/v1/events", std::bind_front(Events, &coordinator));
  for (const auto& control :
       {std::pair("cancel", v1::JOB_ACTION_CANCEL), std::pair("pause", v1::JOB_ACTION_PAUSE),
        std::pair("resume", v1::JOB_ACTION_RESUME)}) {
    AddChange(server, coordinator, control.first,
              [&coordinator, action = control.second](int64_t job, const http::Request& request) {
                return coordinator.Control(job, action, ActorOf(request));
              });
  }
  AddChange(server, coordinator, "extend", std::bind_front(Extend, &coordinator));
  AddChange(server, coordinator, "priority", std::bind_front(SetPriority, &coordinator));
  server.Post("/api/v1/jobs/{job}/delete", std::bind_front(Delete, &coordinator));
}

}  // namespace deme::dashboard
