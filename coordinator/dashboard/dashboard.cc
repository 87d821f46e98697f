#include "coordinator/dashboard/dashboard.h"

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "coordinator/dashboard/answer_cache.h"
#include "coordinator/dashboard/cluster_routes.h"
#include "coordinator/dashboard/job_routes.h"
#include "coordinator/runtime/coordinator.h"
#include "core/model/registry.h"
#include "core/results/reporting.h"
#include "core/views/cluster_views.h"
#include "web/assets.h"

namespace deme {
namespace {

using dashboard::AnswerCache;
using http::Request;
using http::Response;

constexpr int kCreated = 201;
constexpr int kBadRequest = 400;

void AddAsset(http::Server& server, const std::string& path, const std::string& content_type,
              std::string_view text) {
  server.Get(path, [content_type, text](const Request&) {
    return Response{.content_type = content_type + "; charset=utf-8", .body = std::string(text)};
  });
}

// Says which key and line a refused input is about.
absl::StatusOr<Response> Answer(absl::StatusOr<std::string> body, int status = Response().status) {
  if (body.ok()) return Response{.body = *std::move(body), .status = status};
  if (!absl::IsInvalidArgument(body.status())) return body.status();
  return Response{.body = views::FaultView(body.status()), .status = kBadRequest};
}

// A POST takes its turn with the views, since reading its body is work too.
void AddPost(http::Server& server, const std::shared_ptr<AnswerCache>& cache,
             const std::string& path,
             std::function<absl::StatusOr<std::string>(const Request&)> answer,
             int status = Response().status) {
  server.Post(path, [cache, path, answer = std::move(answer), status](const Request& request) {
    return Answer(cache->Get(path, AnswerCache::Life::kNone, [&] { return answer(request); }),
                  status);
  });
}

// What a coordinator and a folder both have.
std::shared_ptr<AnswerCache> AddReading(http::Server& server, const std::string& mode,
                                        dashboard::JobSource source) {
  AddAsset(server, "/", "text/html", web::DashboardPage());
  AddAsset(server, "/app.js", "text/javascript", web::Script());
  AddAsset(server, "/app.css", "text/css", web::Style());
  server.Get("/api/v1/server", [mode, asks = server.asks_for_secret()](const Request& request) {
    return Response{.body = views::ServerView(mode, request.person, asks)};
  });
  server.Get("/api/v1/schema",
             [](const Request&) { return Response{.body = views::SchemaView()}; });
  auto cache = std::make_shared<AnswerCache>();
  for (const Model* model : AllModels()) {
    for (const Reporting::Route& route : model->reporting.Routes()) {
      AddPost(server, cache, "/api/v1/" + route.name,
              [answer = route.answer](const Request& request) { return answer(request.body); });
    }
  }
  dashboard::AddJobRoutes(server, std::move(source), cache);
  return cache;
}

absl::StatusOr<std::string> Check(const Request& request) {
  DEME_ASSIGN_OR_RETURN(const views::Submission submission, views::ReadSubmission(request.body));
  return views::SubmissionView(submission);
}

absl::StatusOr<std::string> Submit(Coordinator* coordinator, const Request& request) {
  DEME_ASSIGN_OR_RETURN(const views::Submission submission, views::ReadSubmission(request.body));
  DEME_ASSIGN_OR_RETURN(const int64_t id,
                        coordinator->Submit(submission.design.experiment(), submission.request_id,
                                            dashboard::UserOf(request)));
  DEME_ASSIGN_OR_RETURN(const v1::JobStatus status, coordinator->Status(id));
  return views::StatusView(status);
}

}  // namespace

void AddDashboard(http::Server& server, Coordinator& coordinator) {
  const std::shared_ptr<AnswerCache> cache =
      AddReading(server, "coordinator",
                 {.status = [&coordinator](int64_t id) { return coordinator.Status(id); },
                  .job = [&coordinator](int64_t id) { return coordinator.Job(id); },
                  .results = [&coordinator](int64_t id) { return coordinator.Results(id); }});
  server.Recognise(std::bind_front(&People::NameOf, &coordinator.people()));
  dashboard::AddClusterRoutes(server, coordinator);
  AddPost(server, cache, "/api/v1/text",
          [](const Request& request) { return views::TextView(request.body); });
  AddPost(server, cache, "/api/v1/check", Check);
  AddPost(server, cache, "/api/v1/jobs", std::bind_front(Submit, &coordinator), kCreated);
}

void AddDashboard(http::Server& server, v1::Job job, const StretchSource& results) {
  job.mutable_status()->set_id(1);
  server.Get("/api/v1/jobs", [jobs = views::JobsView({job.status()})](const Request&) {
    return Response{.body = jobs};
  });
  const auto only_status = [status = job.status()](int64_t id) -> absl::StatusOr<v1::JobStatus> {
    if (id == status.id()) return status;
    return absl::NotFoundError("a result folder has only job 1");
  };
  const auto only_job = [only_status, job = std::move(job)](int64_t id) -> absl::StatusOr<v1::Job> {
    DEME_RETURN_IF_ERROR(only_status(id).status());
    return job;
  };
  const std::shared_ptr<const StretchSource> borrowed(&results, [](const StretchSource*) {});
  AddReading(server, "folder", {only_status, only_job, [borrowed](int64_t) { return borrowed; }});
}

}  // namespace deme
