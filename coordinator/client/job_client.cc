#include "coordinator/client/job_client.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "core/access/people.h"
#include "core/rpc/channel.h"
#include "core/rpc/fragments.h"
#include "deme/v1/service.grpc.pb.h"

namespace deme {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using Stub = v1::JobService::Stub;

// Of a read whose results were changed under it.
constexpr int kMaxRestarts = 5;
// Of the slowest link that an experiment should get through: 100 kbit/s.
constexpr double kSlowestBytesPerSecond = 12500;

v1::JobRequest RequestFor(int64_t job) {
  v1::JobRequest request;
  request.set_job(job);
  return request;
}

v1::PersonRequest RequestFor(const std::string& name) {
  v1::PersonRequest request;
  request.set_name(name);
  return request;
}

class GrpcJobClient final : public JobClient {
 public:
  explicit GrpcJobClient(ClientOptions options) : options_(std::move(options)) {}

  absl::StatusOr<v1::JobStatus> Submit(const v1::SubmitJobRequest& request) override {
    if (request.ByteSizeLong() > rpc::kMaxRequestBytes) {
      return absl::InvalidArgumentError(absl::StrCat(
          "with its files, an experiment may have at most ", rpc::kMaxRequestBytes >> 20, " MiB"));
    }
    const double upload = static_cast<double>(request.ByteSizeLong()) / kSlowestBytesPerSecond;
    if (upload > 1) {
      ping_seconds_ = rpc::kPingSeconds + upload;
      stub_.reset();
    }
    return Ask(&Stub::SubmitJob, request);
  }

  absl::StatusOr<v1::JobStatus> Status(int64_t job, double wait_seconds) override {
    v1::GetStatusRequest request;
    request.set_job(job);
    request.set_wait_seconds(wait_seconds);
    return Ask(&Stub::GetStatus, request);
  }

  absl::StatusOr<v1::JobOverview> Overview(int64_t job) override {
    return Ask(&Stub::GetOverview, RequestFor(job));
  }

  absl::StatusOr<v1::JobStatus> Control(int64_t job, v1::JobAction action) override {
    v1::ControlJobRequest request;
    request.set_job(job);
    request.set_action(action);
    absl::StatusOr<v1::JobStatus> status = Ask(&Stub::ControlJob, request);
    // The try whose reply was lost may have deleted the job.
    if (action == v1::JOB_ACTION_DELETE && reply_was_lost_ && absl::IsNotFound(status.status())) {
      return v1::JobStatus();
    }
    return status;
  }

  absl::StatusOr<v1::JobStatus> Extend(const v1::ExtendJobRequest& request) override {
    return Ask(&Stub::ExtendJob, request);
  }

  absl::StatusOr<v1::JobStatus> SetPriority(int64_t job, int64_t priority) override {
    v1::SetPriorityRequest request;
    request.set_job(job);
    request.set_priority(priority);
    return Ask(&Stub::SetPriority, request);
  }

  absl::StatusOr<v1::JobList> Jobs(const v1::ListRequest& filter) override {
    return Ask(&Stub::ListJobs, filter);
  }

  absl::StatusOr<v1::WorkerList> Workers(const v1::ListRequest& filter) override {
    return Ask(&Stub::ListWorkers, filter);
  }

  absl::StatusOr<v1::EventList> Events(const v1::ListEventsRequest& filter) override {
    return Ask(&Stub::ListEvents, filter);
  }

  absl::StatusOr<std::string> Grant(const std::string& name) override {
    DEME_ASSIGN_OR_RETURN(const v1::GrantReply reply, Ask(&Stub::Grant, RequestFor(name)));
    return reply.secret();
  }

  absl::Status Revoke(const std::string& name) override {
    const absl::Status status = Ask(&Stub::Revoke, RequestFor(name)).status();
    return reply_was_lost_ && absl::IsNotFound(status) ? absl::OkStatus() : status;
  }

  absl::StatusOr<v1::PersonList> People() override {
    return Ask(&Stub::ListPeople, v1::ListRequest());
  }

  absl::Status Readmit(const std::string& worker) override {
    v1::ReadmitWorkerRequest request;
    request.set_name(worker);
    const absl::Status status = Ask(&Stub::ReadmitWorker, request).status();
    return reply_was_lost_ && absl::IsNotFound(status) ? absl::OkStatus() : status;
  }

  absl::Status Fetch(int64_t job, const PartVisitor& visit) override {
    rpc::Inbox inbox;
    v1::JobPart part;
    return Stream(&Stub::FetchJob, RequestFor(job), [&](v1::Fragment& fragment, bool is_first) {
      if (is_first) inbox = {};
      const absl::StatusOr<bool> whole = inbox.Add(fragment, part);
      return whole.value_or(false) ? visit(part) : whole.status();
    });
  }

  absl::Status BackUp(const PieceVisitor& visit) override {
    return Stream(&Stub::BackUp, v1::ListRequest(), [&](v1::Fragment& fragment, bool is_first) {
      return visit(fragment.data(), is_first);
    });
  }

 private:
  // `take` learns of each fragment whether it is the first of its try.
  template <typename Method, typename Request>
  absl::Status Stream(Method method, const Request& request,
                      const std::function<absl::Status(v1::Fragment&, bool)>& take) {
    absl::Status own;
    DEME_RETURN_IF_ERROR(Persist([&](grpc::ClientContext& context) {
      const auto reader = (*stub_.*method)(&context, request);
      v1::Fragment fragment;
      for (bool is_first = true; own.ok() && reader->Read(&fragment); is_first = false) {
        own = take(fragment, is_first);
      }
      if (!own.ok()) context.TryCancel();
      const grpc::Status status = reader->Finish();
      return own.ok() ? status : grpc::Status::OK;
    }));
    return own;
  }

  template <typename Request, typename Reply>
  absl::StatusOr<Reply> Ask(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                         Reply*),
                            const Request& request) {
    Reply reply;
    DEME_RETURN_IF_ERROR(Persist(
        [&](grpc::ClientContext& context) { return (*stub_.*method)(&context, request, &reply); }));
    return reply;
  }

  // Calls have no deadline: the channel's pings notice a coordinator that has gone.
  absl::Status Persist(const std::function<grpc::Status(grpc::ClientContext&)>& call) {
    Clock::time_point failing_since = Clock::now();
    reply_was_lost_ = false;
    int restarts = 0;
    for (double pause = 0.05;; pause = std::min(2 * pause, 0.5)) {
      const bool connected = stub_ != nullptr || Connect();
      if (!connected && !options_.is_wanted()) {
        stub_.reset();
        return absl::CancelledError("the call is no longer wanted");
      }
      grpc::ClientContext context;
      rpc::AddSecret(options_.access, context);
      context.AddMetadata(rpc::kLoginKey, login_);
      absl::Status status = rpc::Explain(call(context), options_.coordinator, options_.access);
      if (absl::IsAborted(status) && ++restarts <= kMaxRestarts) continue;
      if (!absl::IsUnavailable(status) && !absl::IsDeadlineExceeded(status)) return status;

      stub_.reset();
      if (connected && !std::exchange(reply_was_lost_, true)) failing_since = Clock::now();
      const double limit = ever_connected_ ? options_.outage_seconds : options_.patience_seconds;
      if (Clock::now() - failing_since >= Seconds(limit)) return status;
      if (options_.on_retry && !options_.on_retry(status)) return status;
      std::this_thread::sleep_for(Seconds(pause));
    }
  }

  // If this fails, so does the next call, with the cause.
  bool Connect() {
    const rpc::Line line =
        rpc::DialAndWait(options_.coordinator, options_.access, ping_seconds_, options_.is_wanted);
    stub_ = v1::JobService::NewStub(line.channel);
    ever_connected_ = ever_connected_ || line.is_answered;
    return line.is_answered;
  }

  const ClientOptions options_;
  const std::string login_ = LoginName();
  std::unique_ptr<Stub> stub_;
  double ping_seconds_ = rpc::kPingSeconds;
  bool ever_connected_ = false;
  // Whether an earlier try of the latest call may have reached the coordinator.
  bool reply_was_lost_ = false;
};

}  // namespace

std::unique_ptr<JobClient> JobClient::Create(ClientOptions options) {
  return std::make_unique<GrpcJobClient>(std::move(options));
}

}  // namespace deme
