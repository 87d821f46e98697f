#include "worker/worker.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <mutex>
#include <random>
#include <utility>

#include "core/model/permission.h"
#include "core/model/registry.h"
#include "worker/connection.h"

namespace deme {
namespace {

constexpr double kPollSeconds = 0.1;
constexpr double kLongestPauseSeconds = 1;
constexpr double kFarewellSeconds = 5;

class Worker {
 public:
  explicit Worker(const WorkerOptions& options)
      : options_(options),
        engine_(static_cast<int>(options.hello.threads()), options.executor,
                [this](v1::Report report) {
                  const std::lock_guard lock(mutex_);
                  if (connection_) connection_->Send(std::move(report));
                }) {}

  absl::Status Run() {
    std::minstd_rand random(std::random_device{}());
    for (double pause = kPollSeconds;; pause = std::min(2 * pause, kLongestPauseSeconds)) {
      Connect();
      const std::optional<absl::Status> end = Converse();
      if (connection_->accepted()) pause = kPollSeconds;
      Disconnect();
      if (!end) return *exit_;

      was_too_slow_ = absl::IsDeadlineExceeded(*end);
      if (absl::IsPermissionDenied(*end)) return *end;
      if (end->ok() && options_.exit_with_run) {
        spdlog::info("leaving, since the run has ended");
        return absl::OkStatus();
      }
      const std::string trouble = end->ok() ? "the run has ended" : MessageOf(*end);
      if (std::exchange(trouble_, trouble) != trouble) spdlog::warn("{}; trying again", trouble);
      // Workers that lost their coordinator together should not all come back at once.
      if (MustExit(pause * std::uniform_real_distribution(0.5, 1.0)(random))) return *exit_;
    }
  }

 private:
  // How the coordinator ended the conversation, or nothing if the worker left.
  std::optional<absl::Status> Converse() {
    bool joined = false;
    while (true) {
      std::optional<absl::Status> end = connection_->AwaitEnd(0);
      if (!joined && connection_->accepted()) {
        joined = ever_joined_ = true;
        trouble_.clear();
        spdlog::info("joined the coordinator at {}", options_.coordinator.Text());
      }
      if (end) return end;
      if (MustExit(kPollSeconds)) break;
    }
    engine_.Leave();
    connection_->AwaitEnd(connection_->accepted() ? kFarewellSeconds : 3 * kPollSeconds);
    return std::nullopt;
  }

  // Waits up to `seconds` for a reason to exit, and notes it.
  bool MustExit(double seconds) {
    if (options_.await_stop(seconds)) {
      spdlog::info("leaving, as asked");
      exit_ = absl::OkStatus();
    } else if (engine_.StuckSeconds() > options_.stuck_seconds) {
      exit_ = absl::InternalError("a task has hung, and only a restart can free its thread");
    } else if (options_.idle_exit_seconds && engine_.IdleSeconds() > *options_.idle_exit_seconds) {
      spdlog::info("leaving, since there is no work");
      exit_ =
          ever_joined_ || trouble_.empty() ? absl::OkStatus() : absl::UnavailableError(trouble_);
    }
    return exit_.has_value();
  }

  // The lock makes a first result wait until there is a connection to send it on.
  void Connect() {
    const std::lock_guard lock(mutex_);
    connection_ = Connection::Open(
        options_.coordinator, options_.access, options_.hello,
        [this](v1::Orders orders) { engine_.Take(std::move(orders)); }, was_too_slow_);
  }

  void Disconnect() {
    {
      const std::lock_guard lock(mutex_);
      connection_.reset();
    }
    engine_.DropAll();
  }

  const WorkerOptions& options_;
  std::optional<absl::Status> exit_;
  // Why the last attempt failed, so that the log does not repeat it.
  std::string trouble_;
  bool was_too_slow_ = false;
  bool ever_joined_ = false;

  // Only `Run` changes the connection; the engine's threads use it.
  std::mutex mutex_;
  std::unique_ptr<Connection> connection_;
  Engine engine_;
};

}  // namespace

absl::Status RunWorker(const WorkerOptions& options) {
  DEME_RETURN_IF_ERROR(CheckExposure(options.coordinator, options.access));
  if (ProgramsAllowed() && !options.access.credentials) {
    return absl::InvalidArgumentError(
        "--allow-programs needs --credentials, on loopback too. `deme credentials` makes them");
  }
  spdlog::info("worker {} has {} {} and uses {}", options.hello.name(), options.hello.threads(),
               options.hello.threads() == 1 ? "thread" : "threads",
               options.hello.instruction_set());
  if (ProgramsAllowed()) spdlog::info("it runs the programs of whoever may submit jobs");
  TidyUpAfterWorkers();
  return Worker(options).Run();
}

}  // namespace deme
