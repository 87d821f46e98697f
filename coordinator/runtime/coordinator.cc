#include "coordinator/runtime/coordinator.h"

#include <spdlog/spdlog.h>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "coordinator/runtime/helpers.h"
#include "coordinator/runtime/metronome.h"
#include "coordinator/scheduling/scheduler.h"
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
// Service managers allow 30 s for stopping.
constexpr Seconds kLongestWindDown{20};
// After this many short chores in a row, a caller's thread leaves the rest to the helpers.
constexpr size_t kChoresPerCaller = 256;
// As in the schema.
constexpr int64_t kHighestPriority = 1000;
// Other lanes of the helpers are jobs, by id, and workers, by their sessions' negatives.
constexpr int64_t kDisputeLane = 0;

double Now() { return Seconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

double UnixSeconds() {
  return Seconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

absl::Status CheckMayControl(const v1::JobStatus& job, const v1::User& user) {
  const v1::User& owner = job.owner();
  if (!user.personal() || (owner.personal() && owner.name() == user.name()))
    return absl::OkStatus();
  return absl::PermissionDeniedError(absl::StrCat(
      "job ", job.id(),
      owner.personal() ? " belongs to " + owner.name() : " was submitted with the client secret",
      ", and the credentials of ", user.name(), " control only their own jobs"));
}

class CallbackWatch final : public ChoreWatch {
 public:
  CallbackWatch(std::function<bool()> is_wanted, std::function<void()> allow_commit)
      : is_wanted_(std::move(is_wanted)), allow_commit_(std::move(allow_commit)) {}
  bool Pulse() override { return is_wanted_(); }
  void AllowCommit() override { allow_commit_(); }

 private:
  std::function<bool()> is_wanted_;
  std::function<void()> allow_commit_;
};

// Each event runs on its caller's thread under one lock, which spares it a hop between threads. So
// do its short chores, once the lock is let go. Whatever may take long goes to the helpers.
class ThreadedCoordinator final : public Coordinator {
 public:
  ThreadedCoordinator(Store& store, const CoordinatorOptions& options, WorkloadFactory factory)
      : store_(store),
        large_bytes_(options.large_bytes),
        factory_(std::move(factory)),
        scheduler_(store, factory_, options) {}

  absl::Status Begin() {
    DEME_ASSIGN_OR_RETURN(const std::vector<v1::Person> people, store_.People());
    for (const v1::Person& person : people) people_.Put(person);
    DEME_RETURN_IF_ERROR(Handle([&](double now) { return scheduler_.Restore(now); }));
    ticker_.emplace(kTickInterval, [this] { Tick(); });
    return absl::OkStatus();
  }

  ~ThreadedCoordinator() override {
    ticker_.reset();
    helpers_.Stop();
    const std::lock_guard lock(mutex_);
    if (health_.ok() && scheduler_.SaveProgress().ok()) Commit();
    CloseLinks("the coordinator is stopping");
  }

  absl::StatusOr<int64_t> Submit(const v1::Experiment& experiment, const std::string& request_id,
                                 const v1::User& user) override {
    DEME_ASSIGN_OR_RETURN(const std::shared_ptr<const Workload> workload, factory_(experiment));
    v1::JobStatus identity;
    identity.set_model(ModelOf(experiment).name);
    *identity.mutable_owner() = user;
    Scheduler::Submitted submitted;
    DEME_RETURN_IF_ERROR(Handle([&](double now) {
      DEME_ASSIGN_OR_RETURN(submitted, scheduler_.Submit(workload, identity, request_id, now));
      return absl::OkStatus();
    }));
    if (submitted.is_new) return submitted.job;
    // The job may have been extended since.
    DEME_ASSIGN_OR_RETURN(const v1::Job earlier, Job(submitted.job));
    if (CheckContinues(workload->experiment(), earlier.experiment()).ok()) return submitted.job;
    return absl::InvalidArgumentError(
        absl::StrCat("that request id belongs to job ", submitted.job,
                     ", which has another experiment; give this one a new id"));
  }

  absl::Status Control(int64_t job, v1::JobAction action, const v1::User& user) override {
    DEME_ASSIGN_OR_RETURN(const v1::JobStatus status, Status(job));
    DEME_RETURN_IF_ERROR(CheckMayControl(status, user));
    const auto control = [&](double now) { return scheduler_.Control(job, action, user, now); };
    DEME_RETURN_IF_ERROR(Handle(control));
    if (action != v1::JOB_ACTION_CANCEL && action != v1::JOB_ACTION_PAUSE) return absl::OkStatus();
    std::unique_lock lock(mutex_);
    committed_.wait(lock, [&] { return !health_.ok() || !scheduler_.IsStopping(job); });
    DEME_ASSIGN_OR_RETURN(const v1::JobStatus stopped, StatusLocked(job));
    lock.unlock();
    // It may have ended in another way meanwhile, which the caller must hear.
    return IsActive(stopped.state()) ? absl::OkStatus() : Handle(control);
  }

  void WindDown() override {
    Notify([&](double now) { scheduler_.WindDownAll(now); });
    std::unique_lock lock(mutex_);
    committed_.wait_for(lock, kLongestWindDown,
                        [&] { return !health_.ok() || !scheduler_.IsStopping(); });
  }

  absl::Status Continue(int64_t job, const v1::Experiment& experiment,
                        const v1::User& user) override {
    DEME_ASSIGN_OR_RETURN(const std::shared_ptr<const Workload> workload, factory_(experiment));
    const std::lock_guard one_at_a_time(continuing_);
    DEME_ASSIGN_OR_RETURN(const v1::Job stored, Job(job));
    DEME_RETURN_IF_ERROR(CheckMayControl(stored.status(), user));
    DEME_RETURN_IF_ERROR(CheckContinues(stored.experiment(), workload->experiment()));
    return Handle([&](double now) { return scheduler_.Continue(job, workload, user, now); });
  }

  absl::Status SetPriority(int64_t job, int64_t priority, const v1::User& user) override {
    if (priority < 1 || priority > kHighestPriority) {
      return absl::InvalidArgumentError(
          absl::StrCat("a priority is from 1 to ", kHighestPriority, ", not ", priority));
    }
    const std::lock_guard one_at_a_time(continuing_);
    DEME_ASSIGN_OR_RETURN(v1::Job stored, Job(job));
    DEME_RETURN_IF_ERROR(CheckMayControl(stored.status(), user));
    stored.mutable_experiment()->set_priority(priority);
    return Handle([&](double) { return scheduler_.SetPriority(job, stored.experiment(), user); });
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
    DEME_ASSIGN_OR_RETURN(const Sealed sealed, store_.SealedExperiment(id));
    // A large experiment takes long to parse, and no job should wait for that.
    lock.unlock();
    DEME_RETURN_IF_ERROR(store_.Read(sealed, *job.mutable_experiment()));
    return job;
  }

  std::vector<v1::JobStatus> Jobs() override {
    const std::lock_guard lock(mutex_);
    return health_.ok() ? scheduler_.Jobs() : std::vector<v1::JobStatus>();
  }

  std::vector<v1::WorkerStatus> Workers(bool with_departed) override {
    const std::lock_guard lock(mutex_);
    return scheduler_.Workers(Now(), with_departed);
  }

  absl::StatusOr<std::vector<v1::Event>> Events(const EventFilter& filter) override {
    return store_.Events(filter);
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

  absl::Status Readmit(const std::string& worker, const v1::User& user) override {
    DEME_RETURN_IF_ERROR(CheckIsOperator(user, "readmit a worker"));
    return Handle([&](double) { return scheduler_.Readmit(worker, user); });
  }

  absl::Status Grant(const std::string& name, const std::string& fingerprint,
                     const v1::User& user) override {
    DEME_RETURN_IF_ERROR(CheckIsOperator(user, "grant credentials"));
    v1::Person person;
    person.set_name(name);
    person.set_fingerprint(fingerprint);
    person.set_granted_unix_seconds(UnixSeconds());
    return Handle([&](double) {
      DEME_RETURN_IF_ERROR(store_.PutPerson(person));
      people_.Put(person);
      scheduler_.NoteAccess("granted", name, user);
      return absl::OkStatus();
    });
  }

  absl::Status Revoke(const std::string& name, const v1::User& user) override {
    DEME_RETURN_IF_ERROR(CheckIsOperator(user, "revoke credentials"));
    return Handle([&](double) {
      if (!people_.Has(name)) return absl::NotFoundError("nobody of that name has credentials");
      people_.Drop(name);
      scheduler_.NoteAccess("revoked", name, user);
      return store_.DropPerson(name);
    });
  }

  const People& people() const override { return people_; }

  absl::StatusOr<SessionId> Join(const v1::Hello& hello,
                                 std::shared_ptr<WorkerLink> link) override {
    DEME_RETURN_IF_ERROR(WithContext(CheckProofs(hello), "this worker is refused"));
    absl::StatusOr<SessionId> session =
        absl::UnavailableError("the coordinator's store has failed");
    Notify([&](double now) {
      session = scheduler_.Join(hello, now);
      if (session.ok()) links_[*session].link = std::move(link);
    });
    return session;
  }

  void Receive(SessionId session, v1::Report report) override {
    Notify([&](double now) { scheduler_.Receive(session, std::move(report), now); });
  }

  void Heard(SessionId session) override {
    Notify([&](double now) { scheduler_.Heard(session, now); });
  }

  void Disconnect(SessionId session) override {
    std::shared_ptr<WorkerLink> link;  // Destroyed outside the lock.
    Notify([&](double now) {
      if (auto entry = links_.extract(session)) link = std::move(entry.mapped().link);
      scheduler_.Disconnect(session, now);
    });
  }

 private:
  struct Line {
    std::shared_ptr<WorkerLink> link;
    // Large orders, and those behind them. A helper takes each out once it is sent.
    std::deque<Effects::Orders> unsent;
  };

  // Gives the scheduler one event, and carries out its effects but for the short chores.
  template <typename Event>
  absl::Status Step(const Event& event, std::vector<Chore>& short_chores) {
    const std::lock_guard lock(mutex_);
    DEME_RETURN_IF_ERROR(health_);
    scheduler_.SetDate(UnixSeconds());
    absl::Status outcome = event(Now());
    Apply(scheduler_.TakeEffects(), short_chores);
    return health_.ok() ? outcome : health_;
  }

  template <typename Event>
  absl::Status Handle(const Event& event) {
    // Stopping rules are followed in events, and spread runs in chores.
    const StandardFloatMode float_mode;
    std::vector<Chore> short_chores;
    absl::Status outcome = Step(event, short_chores);
    DoAll(std::move(short_chores));
    return outcome;
  }

  // Also does the short chores that follow from these.
  void DoAll(std::vector<Chore> chores) {
    for (size_t i = 0; i < chores.size(); ++i) {
      Chore chore = std::move(chores[i]);
      if (i >= kChoresPerCaller) {
        Delegate(std::move(chore));
        continue;
      }
      CallbackWatch watch([&] { return !chore.wanted.expired() && !helpers_.stopping(); },
                          [this] { Notify([](double) {}); });
      const double start = Now();
      absl::Status done;
      try {
        if (watch.Pulse()) chore.work(watch);
      } catch (const std::bad_alloc&) {
        done = absl::ResourceExhaustedError("the coordinator ran out of memory for it");
      }
      if (!watch.Pulse()) continue;
      const double seconds = Now() - start;
      const auto finish = [&](double now) {
        done.ok() ? scheduler_.Finish(chore, seconds, now) : scheduler_.Abandon(chore, done, now);
        return absl::OkStatus();
      };
      Step(finish, chores).IgnoreError();
    }
  }

  void Delegate(Chore chore) {
    const JobId lane = chore.job;
    helpers_.Post(lane, [this, chore = std::move(chore)]() mutable {
      const StandardFloatMode float_mode;
      std::vector<Chore> chores;
      chores.push_back(std::move(chore));
      DoAll(std::move(chores));
    });
  }

  // For an event without an answer. A failure of the store shows in `Health`.
  template <typename Event>
  void Notify(const Event& event) {
    Handle([&](double now) {
      event(now);
      return absl::OkStatus();
    }).IgnoreError();
  }

  void Apply(Effects effects, std::vector<Chore>& short_chores) {
    if (effects.commit || store_.IsCommitDue()) {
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
    for (auto& [session, orders] : effects.orders) Send(session, std::move(orders));
    for (const auto& [session, reason] : effects.dropped_workers) {
      links_.extract(session).mapped().link->Close(reason);
    }
    for (Chore& chore : effects.chores) {
      if (chore.length == Chore::Length::kLong) {
        Delegate(std::move(chore));
      } else {
        short_chores.push_back(std::move(chore));
      }
    }
    for (auto& entry : effects.disputes) {
      helpers_.Post(kDisputeLane,
                    [this, id = entry.first, dispute = std::move(entry.second)]() mutable {
                      Settle(id, std::move(dispute).Assemble());
                    });
    }
  }

  void Send(SessionId session, Effects::Orders orders) {
    Line& line = links_.at(session);
    if (line.unsent.empty() && orders.bytes < large_bytes_) {
      return line.link->Send(std::move(orders).Assemble());
    }
    line.unsent.push_back(std::move(orders));
    if (line.unsent.size() > 1) return;
    helpers_.Post(-static_cast<int64_t>(session), [this, session] { SendUnsent(session); });
  }

  void SendUnsent(SessionId session) {
    std::unique_lock lock(mutex_);
    for (auto line = links_.find(session); line != links_.end();) {
      Effects::Orders orders = std::move(line->second.unsent.front());
      std::shared_ptr<WorkerLink> link = line->second.link;
      lock.unlock();
      std::exchange(link, nullptr)->Send(std::exchange(orders, {}).Assemble());
      lock.lock();
      line = links_.find(session);
      if (line == links_.end()) return;
      line->second.unsent.pop_front();
      if (line->second.unsent.empty()) return;
    }
  }

  void Commit() {
    health_ = store_.Commit();
    committed_at_ = Now();
    ++commits_;
  }

  void CloseLinks(const char* reason) {
    for (const auto& [session, line] : std::exchange(links_, {})) {
      line.link->Close(absl::UnavailableError(reason));
    }
  }

  void Tick() {
    Notify([&](double now) {
      // The silence of a worker whose message waits here is the coordinator's own doing.
      for (const auto& [session, line] : links_) {
        if (line.link->HasBacklog()) scheduler_.Heard(session, now);
      }
      scheduler_.Tick(now);
      const bool due = store_.Reclaim().value_or(false) || now - committed_at_ >= kCommitSeconds;
      if (due && scheduler_.SaveProgress().ok()) Commit();
      if (!health_.ok()) committed_.notify_all();
    });
  }

  void Settle(DisputeId dispute, const v1::Task& task) {
    CallbackWatch watch([this] { return !helpers_.stopping(); }, {});
    absl::StatusOr<v1::TaskResult> truth = Execute(task, watch);
    if (helpers_.stopping()) return;
    Notify([&](double now) { scheduler_.SettleDispute(dispute, std::move(truth), now); });
  }

  absl::StatusOr<v1::JobStatus> StatusLocked(int64_t job) const {
    DEME_RETURN_IF_ERROR(health_);
    return scheduler_.Status(job);
  }

  Store& store_;
  const size_t large_bytes_;
  const WorkloadFactory factory_;
  // Keeps a job's experiment as it is while a changed one is made from it.
  std::mutex continuing_;
  People people_;
  std::mutex mutex_;
  Scheduler scheduler_;
  absl::Status health_;
  std::map<SessionId, Line> links_;
  double committed_at_ = 0;
  int64_t commits_ = 0;
  // A job changes state only with a commit.
  std::condition_variable committed_;
  Helpers helpers_;
  std::optional<Metronome> ticker_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Coordinator>> Coordinator::Start(Store& store,
                                                                const CoordinatorOptions& options,
                                                                WorkloadFactory factory) {
  auto coordinator = std::make_unique<ThreadedCoordinator>(store, options, std::move(factory));
  DEME_RETURN_IF_ERROR(coordinator->Begin());
  return coordinator;
}

absl::Status CheckIsOperator(const v1::User& user, const std::string& deed) {
  if (!user.personal()) return absl::OkStatus();
  return absl::PermissionDeniedError(
      absl::StrCat("personal credentials cannot ", deed, "; that needs client.credentials"));
}

}  // namespace deme
