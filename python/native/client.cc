#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <ctime>
#include <mutex>
#include <nlohmann/json.hpp>
#include <tuple>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "coordinator/client/download.h"
#include "coordinator/client/job_client.h"
#include "core/access/tls.h"
#include "core/base/refusal.h"
#include "core/model/job_state.h"
#include "core/views/status_json.h"
#include "python/native/bindings.h"
#include "python/native/experiments.h"
#include "python/native/folders.h"
#include "python/native/unlocked.h"
#include "python/native/values.h"

namespace deme::python {
namespace {

// The process whose gRPC threads are running, if any are. A fork of it has none, and would hang.
std::atomic<pid_t> grpc_owner = 0;

absl::Status CheckNotForked() {
  pid_t owner = 0;
  if (grpc_owner.compare_exchange_strong(owner, getpid()) || owner == getpid()) return {};
  return absl::InternalError(
      "a fork of a process that has used a cluster cannot use one; start processes with "
      "multiprocessing.get_context(\"spawn\")");
}

// The messages of shared code speak of the command's flags.
absl::Status WithArgumentNames(const absl::Status& status) {
  if (!absl::StrContains(status.message(), "--")) return status;
  return {status.code(),
          absl::StrReplaceAll(status.message(), {{"--insecure", "insecure=True"},
                                                 {"--credentials FILE", "credentials=FILE"}})};
}

template <typename Items, typename Item>
nb::object JsonList(const Items& items, nlohmann::ordered_json (*to_json)(const Item&)) {
  nb::list list;
  for (const Item& item : items) list.append(FromJson(to_json(item)));
  return list;
}

// Any thread may call it. Their calls take turns.
class Client {
 public:
  Client(const std::optional<std::string>& address,
         const std::optional<std::filesystem::path>& credentials, bool insecure,
         double patience_seconds, double outage_seconds) {
    const absl::StatusOr<Address> parsed =
        Address::Parse(address.value_or(kDefaultCoordinatorAddress));
    Take(OfArgument("address", parsed.status()));
    ClientOptions options = {.coordinator = *parsed,
                             .access = {.insecure = insecure},
                             .patience_seconds = patience_seconds,
                             .outage_seconds = outage_seconds};
    if (credentials && insecure) {
      Take(OfArgument("insecure", absl::InvalidArgumentError("has no effect with credentials")));
    }
    if (credentials) {
      absl::StatusOr<Credentials> read = ReadCredentials(*credentials, Role::kClient);
      Take(OfArgument("credentials", read.status()));
      warning_ = ExpiryWarning(*read, std::time(nullptr));
      options.access.credentials = *std::move(read);
    }
    Take(OfArgument("address", WithArgumentNames(CheckExposure(*parsed, options.access))));
    options.is_wanted = [this] { return KeepsConnecting(); };
    options.on_retry = [this](const absl::Status&) { return KeepsConnecting(); };
    address_ = parsed->Text();
    // gRPC's own log repeats what the exceptions say.
    setenv("GRPC_VERBOSITY", "NONE", /*replace=*/0);
    client_ = JobClient::Create(std::move(options));
  }

  ~Client() {
    if (grpc_owner != 0 && grpc_owner != getpid()) std::ignore = client_.release();
  }

  const std::string& address() const { return address_; }
  const std::string& warning() const { return warning_; }
  // Whether Ctrl-C ended the latest call while it had no connection.
  bool gave_up() const { return gave_up_; }

  nb::object Submit(const Experiment& experiment, const std::string& request_id) {
    v1::SubmitJobRequest request;
    *request.mutable_experiment() = experiment.message;
    request.set_request_id(request_id);
    return JobAfter([&] { return client_->Submit(request); });
  }

  nb::object Status(int64_t job, double wait_seconds) {
    return JobAfter([&] { return client_->Status(job, wait_seconds); });
  }

  nb::object Control(int64_t job, const std::string& name) {
    v1::JobAction action{};
    v1::JobAction_Parse("JOB_ACTION_" + absl::AsciiStrToUpper(name), &action);
    return JobAfter([&] { return client_->Control(job, action); });
  }

  nb::object Extend(int64_t job, int64_t replicates, const std::vector<std::string>& conditions,
                    int64_t generations, int64_t max_steps, int64_t days) {
    v1::ExtendJobRequest request;
    request.set_job(job);
    request.set_replicates(replicates);
    request.mutable_conditions()->Add(conditions.begin(), conditions.end());
    request.set_generations(generations);
    request.set_max_steps(max_steps);
    request.set_days(days);
    return JobAfter([&] { return client_->Extend(request); });
  }

  nb::object SetPriority(int64_t job, int64_t priority) {
    return JobAfter([&] { return client_->SetPriority(job, priority); });
  }

  nb::object Jobs(bool mine, const std::string& owner, const std::string& states,
                  const std::string& name) {
    const absl::StatusOr<std::vector<v1::JobState>> named = JobStatesNamed(states);
    Take(OfArgument("state", named.status()));
    v1::ListRequest filter;
    filter.set_mine(mine);
    filter.set_owner(owner);
    filter.mutable_states()->Add(named->begin(), named->end());
    filter.set_name(name);
    return JsonList(Call([&] { return client_->Jobs(filter); }).jobs(), views::JobJson);
  }

  nb::object Workers(bool all) {
    v1::ListRequest filter;
    filter.set_all(all);
    return JsonList(Call([&] { return client_->Workers(filter); }).workers(), views::WorkerJson);
  }

  nb::object Events(double since_seconds, int64_t job, const std::string& worker, int64_t limit) {
    v1::ListEventsRequest filter;
    filter.set_since_seconds(since_seconds);
    filter.set_job(job);
    filter.set_worker(worker);
    filter.set_limit(limit);
    return JsonList(Call([&] { return client_->Events(filter); }).events(), views::EventJson);
  }

  nb::object Fetch(int64_t job, const std::filesystem::path& out) {
    const Downloaded got = Call([&]() -> absl::StatusOr<Downloaded> {
      DEME_ASSIGN_OR_RETURN(const std::unique_ptr<DraftFolder> draft, DraftFolder::Create(out));
      return Download(*client_, job, *draft, *caller_);
    });
    return Describe(got.job.status(), got.job.experiment(), got.overview);
  }

  // The plain measures of a finished job's runs, one run after another.
  nb::object FetchMeasures(int64_t job) {
    std::vector<double> values;
    const auto take = [&](const v1::JobPart& part) {
      if (part.has_job()) values.clear();
      for (const v1::PlainRecord::Run& run : part.stretch().plain().runs())
        values.insert(values.end(), run.measures().begin(), run.measures().end());
      return caller_->Pulse() ? absl::OkStatus() : Cancelled();
    };
    Call([&] { return client_->Fetch(job, take); });
    return ToArray(std::move(values));
  }

 private:
  bool KeepsConnecting() {
    gave_up_ = !caller_->Pulse();
    return !gave_up_;
  }

  static absl::Status StatusOf(const absl::Status& status) { return status; }
  static absl::Status StatusOf(const auto& result) { return result.status(); }

  template <typename Ask>
  auto Call(const Ask& ask) -> decltype(Take(ask())) {
    Take(CheckNotForked());
    return WithoutGil([&](Unlocked& unlocked) -> decltype(ask()) {
      // A signal's handler may call from within a call, and must not wait for that.
      if (calling_thread_ == std::this_thread::get_id()) {
        return absl::InternalError("this Cluster is in the middle of a call; make another");
      }
      std::unique_lock lock(mutex_, std::defer_lock);
      while (!lock.try_lock_for(std::chrono::milliseconds(50))) {
        if (!unlocked.Pulse()) return Cancelled();
      }
      caller_ = &unlocked;
      gave_up_ = false;
      calling_thread_ = std::this_thread::get_id();
      const absl::Cleanup leave = [this] { calling_thread_ = std::thread::id(); };
      auto result = ask();
      DEME_RETURN_IF_ERROR(WithArgumentNames(StatusOf(result)));
      return result;
    });
  }

  nb::object JobAfter(const std::function<absl::StatusOr<v1::JobStatus>()>& ask) {
    return FromJson(views::JobJson(Call(ask)));
  }

  std::string address_;
  std::string warning_;
  std::timed_mutex mutex_;
  std::unique_ptr<JobClient> client_;
  // Of the call that holds the mutex.
  Unlocked* caller_ = nullptr;
  std::atomic<std::thread::id> calling_thread_;
  std::atomic<bool> gave_up_ = false;
};

}  // namespace

void BindClient(nb::module_& module) {
  nb::class_<Client>(module, "Client")
      .def(nb::init<const std::optional<std::string>&, const std::optional<std::filesystem::path>&,
                    bool, double, double>(),
           nb::arg("address").none(), nb::arg("credentials").none(), nb::arg("insecure"),
           nb::arg("patience"), nb::arg("outage"))
      .def_prop_ro("address", &Client::address)
      .def_prop_ro("warning", &Client::warning)
      .def_prop_ro("gave_up", &Client::gave_up)
      .def("submit", &Client::Submit)
      .def("status", &Client::Status)
      .def("control", &Client::Control)
      .def("extend", &Client::Extend)
      .def("set_priority", &Client::SetPriority)
      .def("events", &Client::Events)
      .def("jobs", &Client::Jobs)
      .def("workers", &Client::Workers)
      .def("fetch", &Client::Fetch)
      .def("fetch_measures", &Client::FetchMeasures);
}

}  // namespace deme::python
