#include "coordinator/dashboard/job_routes.h"

#include <atomic>
#include <list>
#include <mutex>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "core/model/job_state.h"
#include "core/results/csv.h"
#include "core/results/tables.h"
#include "core/views/cluster_views.h"
#include "core/views/job_views.h"
#include "core/views/report.h"
#include "web/assets.h"

namespace deme::dashboard {
namespace {

using http::Request;
using http::Response;
using Life = AnswerCache::Life;

constexpr size_t kMaxOpenJobs = 4;
constexpr int kMaxDownloads = 4;

// A job with its design worked out. Extending it makes another.
struct OpenJob {
  OpenJob(std::string what, int64_t number, const Design& design,
          std::shared_ptr<const StretchSource> source)
      : identity(std::move(what)),
        serial(number),
        results(std::move(source)),
        views(views::JobViews::Of(design, *results)) {}

  std::string identity;
  int64_t serial;
  std::shared_ptr<const StretchSource> results;
  std::unique_ptr<views::JobViews> views;
};

struct Snapshot {
  v1::JobStatus status;
  std::shared_ptr<OpenJob> job;

  // Changes whenever the results of a job at rest may have.
  std::string CacheKey(const std::string& path) const {
    if (IsActive(status.state())) return absl::StrCat(job->serial, " ", path);
    return absl::StrCat(job->serial, ".", status.SerializeAsString(), " ", path);
  }
  Life life() const { return IsActive(status.state()) ? Life::kBrief : Life::kLasting; }
};

// A part of `file_name` may come from a request, so only plain letters get into the header.
Response Download(std::string file_name, const std::string& content_type) {
  std::erase_if(file_name, [](char letter) {
    return !absl::ascii_isalnum(letter) && letter != '.' && letter != '-' && letter != '_';
  });
  return {.content_type = content_type + "; charset=utf-8",
          .headers = {{"Content-Disposition", "attachment; filename=\"" + file_name + "\""}}};
}

class JobRoutes {
 public:
  JobRoutes(JobSource source, std::shared_ptr<AnswerCache> cache)
      : source_(std::move(source)), cache_(std::move(cache)) {}

  absl::StatusOr<Response> Status(const Request& request) {
    DEME_ASSIGN_OR_RETURN(const int64_t id, JobIdOf(request));
    DEME_ASSIGN_OR_RETURN(const v1::JobStatus status, source_.status(id));
    return Response{.body = views::StatusView(status)};
  }

  absl::StatusOr<Response> View(const Request& request) {
    DEME_ASSIGN_OR_RETURN(const Snapshot snapshot, Open(request));
    const std::string path = request.Parameter("view");
    std::string key = snapshot.CacheKey("");
    for (const auto& [name, value] : request.parameters) {
      absl::StrAppend(&key, name.size(), ":", name, value.size(), ":", value);
    }
    const views::JobViews::Delivery delivery = snapshot.job->views->DeliveryOf(path);
    const Life life = delivery.repeatable ? snapshot.life() : Life::kNone;
    Response response = delivery.file_name.empty()
                            ? Response()
                            : Download(delivery.file_name, delivery.content_type);
    DEME_ASSIGN_OR_RETURN(response.body, cache_->Get(key, life, [&] {
      return snapshot.job->views->Get(path, request.parameters);
    }));
    return response;
  }

  absl::StatusOr<Response> Report(const Request& request) {
    DEME_ASSIGN_OR_RETURN(const Snapshot snapshot, Open(request));
    const auto make = [&] {
      return views::ReportHtml(web::ReportPage(), snapshot.job->views->design(), snapshot.status,
                               *snapshot.job->results);
    };
    Response response = Download("report.html", "text/html");
    DEME_ASSIGN_OR_RETURN(response.body,
                          cache_->Get(snapshot.CacheKey("report.html"), snapshot.life(), make));
    return response;
  }

  absl::StatusOr<Response> Table(const Request& request) {
    DEME_ASSIGN_OR_RETURN(const Snapshot snapshot, Open(request));
    for (const results::Table& table : results::TablesOf(snapshot.job->views->design())) {
      if (table.name + ".csv" == request.Parameter("table")) {
        return Stream(snapshot.job, table.name);
      }
    }
    return absl::NotFoundError("this job has no such table");
  }

 private:
  absl::StatusOr<Response> Stream(const std::shared_ptr<OpenJob>& job, const std::string& table) {
    ++downloads_;
    const std::shared_ptr<void> place(nullptr, [this](void*) { --downloads_; });
    if (downloads_ > kMaxDownloads) {
      return absl::UnavailableError("too many tables are being downloaded; try again shortly");
    }
    Response response = Download(table + ".csv", "text/csv");
    response.stream = [job, table, place](const Response::Writer& write) {
      results::CsvSink sink([&write](std::string_view text) {
        return write(text) ? absl::OkStatus() : absl::CancelledError("the browser has gone");
      });
      DEME_RETURN_IF_ERROR(results::WriteTable(table, job->views->design(), *job->results, sink));
      return sink.Flush();
    };
    return response;
  }

  absl::StatusOr<Snapshot> Open(const Request& request) {
    DEME_ASSIGN_OR_RETURN(const int64_t id, JobIdOf(request));
    DEME_ASSIGN_OR_RETURN(const v1::Job job, source_.job(id));
    std::string identity = absl::StrCat(id, " ", job.experiment().SerializeAsString());

    const std::lock_guard lock(mutex_);
    for (auto open = open_.begin(); open != open_.end(); ++open) {
      if ((*open)->identity != identity) continue;
      open_.splice(open_.begin(), open_, open);
      return Snapshot{job.status(), open_.front()};
    }
    DEME_ASSIGN_OR_RETURN(const Design design, Design::Create(job.experiment()));
    open_.push_front(
        std::make_shared<OpenJob>(std::move(identity), ++serial_, design, source_.results(id)));
    if (open_.size() > kMaxOpenJobs) open_.pop_back();
    return Snapshot{job.status(), open_.front()};
  }

  JobSource source_;
  std::shared_ptr<AnswerCache> cache_;
  std::atomic<int> downloads_ = 0;
  std::mutex mutex_;
  // The last used comes first.
  std::list<std::shared_ptr<OpenJob>> open_;
  int64_t serial_ = 0;
};

}  // namespace

absl::StatusOr<int64_t> JobIdOf(const Request& request) {
  int64_t id = 0;
  if (absl::SimpleAtoi(request.Parameter("job"), &id)) return id;
  return absl::NotFoundError(absl::StrCat("there is no job '", request.Parameter("job"), "'"));
}

void AddJobRoutes(http::Server& server, JobSource source, std::shared_ptr<AnswerCache> cache) {
  const auto routes = std::make_shared<JobRoutes>(std::move(source), std::move(cache));
  server.Get("/api/v1/jobs/{job}", std::bind_front(&JobRoutes::Status, routes));
  server.Get("/api/v1/jobs/{job}/report.html", std::bind_front(&JobRoutes::Report, routes));
  server.Get("/api/v1/jobs/{job}/tables/{table}", std::bind_front(&JobRoutes::Table, routes));
  server.Get("/api/v1/jobs/{job}/{view...}", std::bind_front(&JobRoutes::View, routes));
}

}  // namespace deme::dashboard
