#include "coordinator/service/job_service.h"

#include <algorithm>
#include <set>
#include <utility>

#include "coordinator/service/guard.h"
#include "core/experiment/extension.h"
#include "core/results/overview.h"
#include "core/results/selector.h"
#include "core/rpc/channel.h"
#include "core/rpc/fragments.h"
#include "deme/v1/service.grpc.pb.h"

namespace deme {
namespace {

using Context = grpc::ServerContext;

constexpr double kMaxWaitSeconds = 5;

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
  for (const auto& [name, length] :
       {std::pair("generations", request.generations()), std::pair("days", request.days())}) {
    if (length == 0) continue;
    extension.last_step = length;
    extension.length_names.emplace_back(name);
  }
  return extension;
}

// Ends a scan whose client has gone.
class CallBoundSource final : public StretchSource {
 public:
  CallBoundSource(std::unique_ptr<StretchSource> source, Context& call)
      : source_(std::move(source)), call_(call) {}

  absl::Status Scan(const ScanOptions& options, const Visitor& visit) const override {
    return source_->Scan(options, [&](const v1::Stretch& stretch) {
      return call_.IsCancelled() ? absl::CancelledError("the call has ended") : visit(stretch);
    });
  }

 private:
  std::unique_ptr<StretchSource> source_;
  Context& call_;
};

class JobService final : public v1::JobService::Service {
 public:
  JobService(Coordinator& coordinator, const RpcServerOptions& options)
      : coordinator_(coordinator), options_(options) {}

  grpc::Status SubmitJob(Context* call, const v1::SubmitJobRequest* request,
                         v1::JobStatus* reply) override {
    return Serve(call, [&]() -> absl::Status {
      DEME_RETURN_IF_ERROR(CheckTakesMoreJobs());
      DEME_ASSIGN_OR_RETURN(const int64_t job,
                            coordinator_.Submit(request->experiment(), request->request_id()));
      DEME_ASSIGN_OR_RETURN(*reply, coordinator_.Status(job));
      return absl::OkStatus();
    });
  }

  grpc::Status GetStatus(Context* call, const v1::GetStatusRequest* request,
                         v1::JobStatus* reply) override {
    return Serve(call, [&]() -> absl::Status {
      const double seconds = request->wait_seconds() > 0 ? request->wait_seconds() : 0;
      absl::StatusOr<v1::JobStatus> status =
          coordinator_.Await(request->job(), std::min(seconds, kMaxWaitSeconds));
      DEME_RETURN_IF_ERROR(CheckHealth());
      DEME_ASSIGN_OR_RETURN(*reply, std::move(status));
      return absl::OkStatus();
    });
  }

  grpc::Status GetOverview(Context* call, const v1::JobRequest* request,
                           v1::JobOverview* reply) override {
    return Serve(call, [&]() -> absl::Status {
      DEME_ASSIGN_OR_RETURN(const v1::Job job, coordinator_.Job(request->job()));
      DEME_ASSIGN_OR_RETURN(const Design design, Design::Create(job.experiment()));
      const CallBoundSource source(coordinator_.Results(request->job()), *call);
      DEME_ASSIGN_OR_RETURN(const results::Overview overview,
                            results::MakeOverview(design, source));
      reply->mutable_columns()->Add(overview.columns.begin(), overview.columns.end());
      for (const std::vector<std::string>& row : overview.rows) {
        reply->add_rows()->mutable_cells()->Add(row.begin(), row.end());
      }
      reply->mutable_notes()->Add(overview.notes.begin(), overview.notes.end());
      reply->set_digest(overview.digest);
      return absl::OkStatus();
    });
  }

  grpc::Status ControlJob(Context* call, const v1::ControlJobRequest* request,
                          v1::JobStatus* reply) override {
    return Serve(call, [&]() -> absl::Status {
      const bool deletes = request->action() == v1::JOB_ACTION_DELETE;
      if (deletes) DEME_RETURN_IF_ERROR(CheckTakesMoreJobs());
      DEME_RETURN_IF_ERROR(coordinator_.Control(request->job(), request->action()));
      if (deletes) return absl::OkStatus();
      DEME_ASSIGN_OR_RETURN(*reply, coordinator_.Status(request->job()));
      return absl::OkStatus();
    });
  }

  grpc::Status ExtendJob(Context* call, const v1::ExtendJobRequest* request,
                         v1::JobStatus* reply) override {
    return Serve(call, [&]() -> absl::Status {
      DEME_RETURN_IF_ERROR(CheckTakesMoreJobs());
      DEME_ASSIGN_OR_RETURN(const v1::Job job, coordinator_.Job(request->job()));
      DEME_ASSIGN_OR_RETURN(const Extension extension, ExtensionOf(*request, job.experiment()));
      DEME_ASSIGN_OR_RETURN(const v1::Experiment larger, Extended(job.experiment(), extension));
      DEME_RETURN_IF_ERROR(coordinator_.Continue(request->job(), larger));
      DEME_ASSIGN_OR_RETURN(*reply, coordinator_.Status(request->job()));
      return absl::OkStatus();
    });
  }

  grpc::Status FetchJob(Context* call, const v1::JobRequest* request,
                        grpc::ServerWriter<v1::Fragment>* writer) override {
    return Serve(call, [&] { return Fetch(request->job(), *writer); });
  }

  grpc::Status BackUp(Context* call, const v1::ListRequest* /*request*/,
                      grpc::ServerWriter<v1::Fragment>* writer) override {
    const auto send = [writer](const std::string& piece, bool more) {
      v1::Fragment fragment;
      fragment.set_data(piece);
      fragment.set_more(more);
      return writer->Write(fragment) ? absl::OkStatus()
                                     : absl::CancelledError("the call has ended");
    };
    return Serve(
        call, [&] { return coordinator_.BackUp([call] { return !call->IsCancelled(); }, send); });
  }

  grpc::Status ListJobs(Context* call, const v1::ListRequest* /*request*/,
                        v1::JobList* reply) override {
    return Serve(call, [&] {
      for (v1::JobStatus& job : coordinator_.Jobs()) *reply->add_jobs() = std::move(job);
      return CheckHealth();
    });
  }

  grpc::Status ListWorkers(Context* call, const v1::ListRequest* /*request*/,
                           v1::WorkerList* reply) override {
    return Serve(call, [&] {
      for (v1::WorkerStatus& one : coordinator_.Workers()) *reply->add_workers() = std::move(one);
      return absl::OkStatus();
    });
  }

  grpc::Status ReadmitWorker(Context* call, const v1::ReadmitWorkerRequest* request,
                             v1::ReadmitWorkerReply* /*reply*/) override {
    return Serve(call, [&] { return coordinator_.Readmit(request->name()); });
  }

 private:
  grpc::Status Serve(Context* call, const std::function<absl::Status()>& answer) const {
    const absl::Status admitted = Admit(options_.access, call->client_metadata(), Role::kClient);
    return rpc::ToGrpc(admitted.ok() ? answer() : admitted);
  }

  absl::Status CheckTakesMoreJobs() const {
    if (!options_.single_job) return absl::OkStatus();
    return absl::FailedPreconditionError(
        "this coordinator is a `deme run`, which keeps to its one job");
  }

  // A coordinator whose store has failed is about to exit, and clients should wait for the next.
  absl::Status CheckHealth() const {
    const absl::Status health = coordinator_.Health();
    return health.ok() ? health : absl::UnavailableError(health.message());
  }

  absl::Status Fetch(int64_t id, grpc::ServerWriter<v1::Fragment>& writer) const {
    rpc::Outbox outbox;
    v1::JobPart part;
    const auto send_part = [&]() -> absl::Status {
      DEME_RETURN_IF_ERROR(outbox.Push(part));
      for (; const v1::Fragment* next = outbox.BeginWrite(); outbox.EndWrite()) {
        if (!writer.Write(*next)) return absl::CancelledError("the call has ended");
      }
      return absl::OkStatus();
    };

    DEME_ASSIGN_OR_RETURN(const v1::Job before, coordinator_.Job(id));
    *part.mutable_job() = before;
    DEME_RETURN_IF_ERROR(send_part());
    DEME_RETURN_IF_ERROR(
        coordinator_.Results(id)->Scan({.with_states = true}, [&](const v1::Stretch& stretch) {
          *part.mutable_stretch() = stretch;
          return send_part();
        }));
    // Stretches of an extended job would not fit the experiment that was sent.
    DEME_ASSIGN_OR_RETURN(const v1::Job after, coordinator_.Job(id));
    if (after.experiment().SerializeAsString() != before.experiment().SerializeAsString()) {
      return absl::AbortedError("the job was extended while it was being fetched");
    }
    return absl::OkStatus();
  }

  Coordinator& coordinator_;
  const RpcServerOptions& options_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeJobService(Coordinator& coordinator,
                                              const RpcServerOptions& options) {
  return std::make_unique<JobService>(coordinator, options);
}

}  // namespace deme
