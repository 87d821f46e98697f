#include "cli/commands/draft.h"

#include <unistd.h>

#include <memory>
#include <stop_token>
#include <thread>

#include "cli/terminal/logging.h"
#include "cli/terminal/stop_signal.h"

namespace deme::cli {
namespace {

constexpr double kPollSeconds = 0.02;

void ExitAsStopped() {
  ReportFailure("stopped; nothing was written");
  _exit(1);
}

}  // namespace

absl::Status WithDraft(const std::string& out,
                       const std::function<absl::Status(DraftFolder&)>& write) {
  CatchStopSignals();
  DEME_ASSIGN_OR_RETURN(const std::unique_ptr<DraftFolder> draft, DraftFolder::Create(out));
  const std::jthread watcher([&draft](const std::stop_token& ended) {
    while (!ended.stop_requested()) {
      if (AwaitStopSignal(kPollSeconds)) return draft->Abandon(ExitAsStopped);
    }
  });
  return write(*draft);
}

}  // namespace deme::cli
