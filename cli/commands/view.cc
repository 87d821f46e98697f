#include <memory>
#include <string>

#include "cli/commands/commands.h"
#include "cli/commands/common_options.h"
#include "cli/terminal/output.h"
#include "cli/terminal/stop_signal.h"
#include "coordinator/dashboard/dashboard.h"
#include "core/folder/folder.h"

namespace deme::cli {
namespace {

struct ViewFlags {
  std::string folder;
  HttpFlags http;
  AccessFlags access;
};

absl::Status View(const ViewFlags& flags) {
  DEME_ASSIGN_OR_RETURN(const ResultFolder folder, ResultFolder::Open(flags.folder));
  DEME_ASSIGN_OR_RETURN(const Access access, flags.access.Read(Role::kCoordinator));
  DEME_ASSIGN_OR_RETURN(const std::unique_ptr<http::Server> server, flags.http.Bind(access));
  AddDashboard(*server, folder.job, *folder.results);
  CatchStopSignals();
  server->Start();
  Print(server->url());
  Note("Open that address in a browser. Ctrl-C stops the server.");
  AwaitStopSignal();
  return absl::OkStatus();
}

}  // namespace

Command ViewCommand() {
  auto flags = std::make_shared<ViewFlags>();
  Command command{.name = "view",
                  .summary = "Serve the dashboard for a result folder, and print its address.",
                  .examples = {"deme view results", "deme view results --http 127.0.0.1:8080"},
                  .options = {{"DIR", "", "A result folder.", &flags->folder, true}},
                  .run = [flags] { return View(*flags); }};
  flags->http.AddTo(command);
  flags->access.AddTo(command);
  return command;
}

}  // namespace deme::cli
