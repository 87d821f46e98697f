#include "coordinator/service/job_service.h"

#include <algorithm>
#include <utility>

#include "coordinator/service/guard.h"
#include "coordinator/service/requests.h"
#include "coordinator/service/stretch_fragments.h"
#include "core/access/people.h"
#include "core/experiment/reader.h"
#include "core/results/overview.h"
#include "core/rpc/channel.h"
#include "core/rpc/fragments.h"
#include "deme/v1/service.grpc.pb.h"

namespace deme {
namespace {

using Context = grpc::ServerContext;

constexpr double kMaxWaitSeconds = 5;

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
    return Serve(call, [&](const v1::User& user) -> absl::Status {
      DEME_RETURN_IF_ERROR(CheckTakesMoreJobs());
      DEME_ASSIGN_OR_RETURN(const Design design, ReadNewExperiment(request->experiment()));
      DEME_ASSIGN_OR_RETURN(const int64_t job,
                            coordinator_.Submit(design.experiment(), request->request_id(), user));
      DEME_ASSIGN_OR_RETURN(*reply, coordinator_.Status(job));
      return absl::OkStatus();
    });
  }

  grpc::Status GetStatus(Context* call, const v1::GetStatusRequest* request,
                         v1::JobStatus* reply) override {
    return Serve(call, [&](const v1::User&) -> absl::Status {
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
    return Serve(call, [&](const v1::User&) -> absl::Status {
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
    return Serve(call, [&](const v1::User& user) -> absl::Status {
      const bool deletes = request->action() == v1::JOB_ACTION_DELETE;
      if (deletes) DEME_RETURN_IF_ERROR(CheckTakesMoreJobs());
      DEME_RETURN_IF_ERROR(coordinator_.Control(request->job(), request->action(), user));
      if (deletes) return absl::OkStatus();
      DEME_ASSIGN_OR_RETURN(*reply, coordinator_.Status(request->job()));
      return absl::OkStatus();
    });
  }

  grpc::Status ExtendJob(Context* call, const v1::ExtendJobRequest* request,
                         v1::JobStatus* reply) override {
    return Serve(call, [&](const v1::User& user) -> absl::Status {
      DEME_RETURN_IF_ERROR(CheckTakesMoreJobs());
      DEME_RETURN_IF_ERROR(deme::ExtendJob(coordinator_, *request, user));
      DEME_ASSIGN_OR_RETURN(*reply, coordinator_.Status(request->job()));
      return absl::OkStatus();
    });
  }

  grpc::Status FetchJob(Context* call, const v1::JobRequest* request,
                        grpc::ServerWriter<v1::Fragment>* writer) override {
    return Serve(call, [&](const v1::User&) { return Fetch(request->job(), *writer); });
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
    return Serve(call, [&](const v1::User& user) {
      DEME_RETURN_IF_ERROR(CheckIsOperator(user, "make a backup"));
      return coordinator_.BackUp([call] { return !call->IsCancelled(); }, send);
    });
  }

  grpc::Status SetPriority(Context* call, const v1::SetPriorityRequest* request,
                           v1::JobStatus* reply) override {
    return Serve(call, [&](const v1::User& user) -> absl::Status {
      DEME_RETURN_IF_ERROR(coordinator_.SetPriority(request->job(), request->priority(), user));
      DEME_ASSIGN_OR_RETURN(*reply, coordinator_.Status(request->job()));
      return absl::OkStatus();
    });
  }

  grpc::Status ListJobs(Context* call, const v1::ListRequest* request,
                        v1::JobList* reply) override {
    return Serve(call, [&](const v1::User& user) {
      *reply = deme::ListJobs(coordinator_, *request, user);
      return CheckHealth();
    });
  }

  grpc::Status ListWorkers(Context* call, const v1::ListRequest* request,
                           v1::WorkerList* reply) override {
    return Serve(call, [&](const v1::User&) {
      for (v1::WorkerStatus& one : coordinator_.Workers(request->all())) {
        *reply->add_workers() = std::move(one);
      }
      return absl::OkStatus();
    });
  }

  grpc::Status ListEvents(Context* call, const v1::ListEventsRequest* request,
                          v1::EventList* reply) override {
    return Serve(call, [&](const v1::User&) -> absl::Status {
      DEME_ASSIGN_OR_RETURN(*reply, deme::ListEvents(coordinator_, *request));
      return absl::OkStatus();
    });
  }

  grpc::Status ReadmitWorker(Context* call, const v1::ReadmitWorkerRequest* request,
                             v1::ReadmitWorkerReply* /*reply*/) override {
    return Serve(call,
                 [&](const v1::User& user) { return coordinator_.Readmit(request->name(), user); });
  }

  grpc::Status Grant(Context* call, const v1::PersonRequest* request,
                     v1::GrantReply* reply) override {
    return Serve(call, [&](const v1::User& user) {
      const std::optional<Credentials>& credentials = options_.access.credentials;
      if (!credentials) {
        return absl::FailedPreconditionError(
            "this coordinator has no --credentials, so it cannot tell people apart");
      }
      DEME_RETURN_IF_ERROR(CheckPersonName(request->name()));
      reply->set_secret(RandomToken(kSecretBytes));
      return coordinator_.Grant(request->name(),
                                FingerprintOf(PassOf(reply->secret()), *credentials), user);
    });
  }

  grpc::Status Revoke(Context* call, const v1::PersonRequest* request,
                      v1::RevokeReply* /*reply*/) override {
    return Serve(call,
                 [&](const v1::User& user) { return coordinator_.Revoke(request->name(), user); });
  }

  grpc::Status ListPeople(Context* call, const v1::ListRequest* /*request*/,
                          v1::PersonList* reply) override {
    return Serve(call, [&](const v1::User&) {
      for (v1::Person& one : coordinator_.people().List()) *reply->add_people() = std::move(one);
      return absl::OkStatus();
    });
  }

 private:
  grpc::Status Serve(Context* call,
                     const std::function<absl::Status(const v1::User&)>& answer) const {
    const absl::StatusOr<v1::User> user = AdmitClient(options_, coordinator_.people(), *call);
    return rpc::ToGrpc(user.ok() ? answer(*user) : user.status());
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
    const auto write = [&](const v1::Fragment& fragment) { return writer.Write(fragment); };
    DEME_RETURN_IF_ERROR(WriteStretchFragments(*coordinator_.Results(id), write));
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
