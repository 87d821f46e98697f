#include "coordinator/runtime/coordinator.h"

#include <spdlog/spdlog.h>

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "coordinator/runtime/experiment_workload.h"
#include "coordinator/scheduling/scheduler.h"
#include "core/base/version.h"
#include "core/experiment/extension.h"
#include "core/math/float_mode.h"
#include "core/model/job_state.h"
#include "core/model/proofs.h"
#include "core/model/registry.h"

namespace deme {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr std::chrono::milliseconds kTickInterval{100};
// Results reach the disk in groups, since a commit costs as much as hundreds of them.
constexpr double kCommitSeconds = 2;

double Now() { return Seconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

absl::Status CheckVersions(const v1::Hello& hello) {
  if (hello.protocol_version() != kProtocolVersion) {
    return absl::PermissionDeniedError(
        absl::StrCat("it speaks protocol version ", hello.protocol_version(),
                     ", and the coordinator (deme ", ProgramVersion(), ") ", kProtocolVersion));
  }
  return CheckProofs({hello.proofs().begin(), hello.proofs().end()});
}

class UntilStopped final : public Watch {
 public:
  explicit UntilStopped(std::stop_token stop) : stop_(std::move(stop)) {}
  bool Pulse() override { return !stop_.stop_requested(); }

 private:
  std::stop_token stop_;
};

// Each event runs on its caller's thread under one lock, which spares it a hop between threads.
class ThreadedCoordinator final : public Coordinator {
 public:
  ThreadedCoordinator(Store& store, const CoordinatorOptions& options)
      : store_(store), scheduler_(store, MakeWorkload, options) {}

  absl::Status Begin() {
    DEME_RETURN_IF_ERROR(Handle([&](double now) { return scheduler_.Restore(now); }));
    ticker_ = std::jthread([this](const std::stop_token& stop) { KeepTime(stop); });
    referee_ = std::jthread([this](const std::stop_token& stop) { SettleDisputes(stop); });
    return absl::OkStatus();
  }

  ~ThreadedCoordinator() override {
    ticker_ = {};
    referee_ = {};
    const std::lock_guard lock(mutex_);
    if (health_.ok() && scheduler_.SaveProgress().ok()) Commit();
    CloseLinks("the coordinator is stopping");
  }

  absl::StatusOr<int64_t> Submit(const v1::Experiment& experiment,
                                 const std::string& request_id) override {
    DEME_ASSIGN_OR_RETURN(const std::shared_ptr<const Workload> workload, MakeWorkload(experiment));
    v1::JobStatus identity;
    identity.set_model(ModelOf(experiment).name);
    identity.set_submitted_unix_seconds(
        Seconds(std::chrono::system_clock::now().time_since_epoch()).count());
    absl::StatusOr<int64_t> job;
    DEME_RETURN_IF_ERROR(Handle([&](double now) {
      job = scheduler_.Submit(workload, identity, request_id, now);
      return job.status();
    }));
    return job;
  }

  absl::Status Control(int64_t job, v1::JobAction action) override {
    return Handle([&](double now) { return scheduler_.Control(job, action, now); });
  }

  absl::Status Continue(int64_t job, const v1::Experiment& experiment) override {
    DEME_ASSIGN_OR_RETURN(const std::shared_ptr<const Workload> workload, MakeWorkload(experiment));
    const std::lock_guard one_at_a_time(continuing_);
    DEME_ASSIGN_OR_RETURN(const v1::Job stored, Job(job));
    DEME_RETURN_IF_ERROR(CheckContinues(stored.experiment(), workload->experiment()));
    return Handle([&](double now) { return scheduler_.Continue(job, workload, now); });
  }

  absl::StatusOr<v1::JobStatus> Status(int64_t job) override {
    const std::lock_guard lock(mutex_);
    return StatusLocked(job);
  }

  absl::StatusOr<v1::JobStatus> Await(int64_t job, double seconds) override {
    std::unique_lock lock(mutex_);
    absl::StatusOr<v1::JobStatus> status;
    committed_.wait_for(lock, Seconds(seconds), [&] {
      status = StatusLocked(job);
      return !status.ok() || !IsActive(status->state());
    });
    return status;
  }

  absl::StatusOr<v1::Job> Job(int64_t id) override {
    v1::Job job;
    std::unique_lock lock(mutex_);
    DEME_ASSIGN_OR_RETURN(*job.mutable_status(), StatusLocked(id));
    DEME_ASSIGN_OR_RETURN(const std::string sealed, store_.SealedExperiment(id));
    // A large experiment takes long to parse, and no job should wait for that.
    lock.unlock();
    DEME_ASSIGN_OR_RETURN(*job.mutable_experiment(), store_.UnsealExperiment(sealed));
    return job;
  }

  std::vector<v1::JobStatus> Jobs() override {
    const std::lock_guard lock(mutex_);
    return health_.ok() ? scheduler_.Jobs() : std::vector<v1::JobStatus>();
  }

  std::vector<v1::WorkerStatus> Workers() override {
    const std::lock_guard lock(mutex_);
    return scheduler_.Workers(Now());
  }

  CoordinatorCounters Counters() override {
    const std::lock_guard lock(mutex_);
    CoordinatorCounters counters = scheduler_.counters();
    counters.commits = commits_;
    return counters;
  }

  std::unique_ptr<StretchSource> Results(int64_t job) override { return store_.Results(job); }

  absl::Status BackUp(const std::function<bool()>& is_wanted,
                      const Store::PieceVisitor& visit) override {
    return store_.BackUp(is_wanted, visit);
  }

  absl::Status Health() override {
    const std::lock_guard lock(mutex_);
    return health_;
  }

  absl::StatusOr<SessionId> Join(const v1::Hello& hello,
                                 std::shared_ptr<WorkerLink> link) override {
    DEME_RETURN_IF_ERROR(WithContext(CheckVersions(hello), "this worker is refused"));
    absl::StatusOr<SessionId> session =
        absl::UnavailableError("the coordinator's store has failed");
    Notify([&](double now) {
      session = scheduler_.Join(hello, now);
      if (session.ok()) links_[*session] = std::move(link);
    });
    return session;
  }

  void Receive(SessionId session, v1::Report report) override {
    Notify([&](double now) { scheduler_.Receive(session, report, now); });
  }

  void Heard(SessionId session) override {
    Notify([&](double now) { scheduler_.Heard(session, now); });
  }

  void Disconnect(SessionId session) override {
    std::shared_ptr<WorkerLink> link;  // Destroyed outside the lock.
    Notify([&](double now) {
      if (auto entry = links_.extract(session)) link = std::move(entry.mapped());
      scheduler_.Disconnect(session, now);
    });
  }

 private:
  // Gives the scheduler one event, and carries out its effects.
  template <typename Event>
  absl::Status Handle(const Event& event) {
    const std::lock_guard lock(mutex_);
    DEME_RETURN_IF_ERROR(health_);
    // The steps of spread runs are computed inside events.
    const StandardFloatMode float_mode;
    absl::Status outcome = event(Now());
    Apply(scheduler_.TakeEffects());
    return health_.ok() ? outcome : health_;
  }

  // For an event without an answer. A failure of the store shows in `Health`.
  template <typename Event>
  void Notify(const Event& event) {
    Handle([&](double now) {
      event(now);
      return absl::OkStatus();
    }).IgnoreError();
  }

  void Apply(Effects effects) {
    if (effects.commit || !store_.Health().ok()) {
      Commit();
      committed_.notify_all();
    }
    if (!health_.ok()) {
      CloseLinks("the coordinator's store has failed");
      return;
    }
    for (const Effects::Note& note : effects.notes) {
      spdlog::log(note.is_warning ? spdlog::level::warn : spdlog::level::info, "{}", note.text);
    }
    for (auto& [session, orders] : effects.orders) links_.at(session)->Send(std::move(orders));
    for (const auto& [session, reason] : effects.dropped_workers) {
      links_.extract(session).mapped()->Close(reason);
    }
    if (!effects.disputes.empty()) {
      disputes_.merge(effects.disputes);
      dispute_arose_.notify_one();
    }
  }

  void Commit() {
    health_ = store_.Commit();
    committed_at_ = Now();
    ++commits_;
  }

  void CloseLinks(const char* reason) {
    for (const auto& [session, link] : std::exchange(links_, {})) {
      link->Close(absl::UnavailableError(reason));
    }
  }

  void KeepTime(const std::stop_token& stop) {
    std::mutex sleep_mutex;
    std::condition_variable_any sleeper;
    std::unique_lock sleep_lock(sleep_mutex);
    while (
        !sleeper.wait_for(sleep_lock, stop, kTickInterval, [&] { return stop.stop_requested(); })) {
      Notify([&](double now) {
        // The silence of a worker whose message waits here is the coordinator's own doing.
        for (const auto& [session, link] : links_) {
          if (link->HasBacklog()) scheduler_.Heard(session, now);
        }
        scheduler_.Tick(now);
        const bool due = store_.Reclaim().value_or(false) || now - committed_at_ >= kCommitSeconds;
        if (due && scheduler_.SaveProgress().ok()) Commit();
      });
    }
  }

  void SettleDisputes(const std::stop_token& stop) {
    UntilStopped watch(stop);
    while (true) {
      std::unique_lock lock(mutex_);
      if (!dispute_arose_.wait(lock, stop, [&] { return !disputes_.empty(); })) return;
      const auto dispute = disputes_.extract(disputes_.begin());
      lock.unlock();
      const absl::StatusOr<v1::TaskResult> truth = Execute(dispute.mapped(), watch);
      if (stop.stop_requested()) return;
      Notify([&](double now) { scheduler_.SettleDispute(dispute.key(), truth, now); });
    }
  }

  absl::StatusOr<v1::JobStatus> StatusLocked(int64_t job) const {
    DEME_RETURN_IF_ERROR(health_);
    return scheduler_.Status(job);
  }

  Store& store_;
  // Keeps a job's experiment as it is while a larger one is checked against it.
  std::mutex continuing_;
  std::mutex mutex_;
  Scheduler scheduler_;
  absl::Status health_;
  std::map<SessionId, std::shared_ptr<WorkerLink>> links_;
  double committed_at_ = 0;
  int64_t commits_ = 0;
  // A job changes state only with a commit.
  std::condition_variable committed_;
  std::map<DisputeId, v1::Task> disputes_;
  std::condition_variable_any dispute_arose_;
  std::jthread ticker_;
  std::jthread referee_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Coordinator>> Coordinator::Start(Store& store,
                                                                const CoordinatorOptions& options) {
  auto coordinator = std::make_unique<ThreadedCoordinator>(store, options);
  DEME_RETURN_IF_ERROR(coordinator->Begin());
  return coordinator;
}

}  // namespace deme
