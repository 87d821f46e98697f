#include "cli/commands/common_options.h"

#include <spdlog/spdlog.h>

#include <ctime>

#include "cli/terminal/logging.h"
#include "cli/terminal/output.h"
#include "core/access/tls.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/reader.h"
#include "worker/default_threads.h"

namespace deme::cli {
namespace {

absl::StatusOr<Design> ReadFileOrInput(const std::string& file,
                                       const std::vector<std::string>& assignments,
                                       const ReadPurpose& purpose) {
  if (file != "-") return ReadExperimentFile(file, assignments, purpose);
  constexpr char kName[] = "stdin";
  DEME_ASSIGN_OR_RETURN(const std::string text, input::ReadStream(stdin, kName));
  return ReadExperiment(text, {kName, assignments, input::ReadBytes, purpose});
}

}  // namespace

Option ExperimentOption(std::string* file) {
  return {"FILE", "", "The experiment, in YAML or JSON; - is standard input.", file, true};
}

Option JsonOption(bool* json) { return {"--json", "", "Print JSON.", json}; }

Option SetOption(std::vector<std::string>* assignments) {
  return {"--set", "KEY=VALUE", "Override a key of the experiment, such as ecosystem.food=50.",
          assignments};
}

absl::StatusOr<Design> ReadAndWarn(const std::string& file,
                                   const std::vector<std::string>& assignments,
                                   const ReadPurpose& purpose) {
  DEME_ASSIGN_OR_RETURN(const Design design, ReadFileOrInput(file, assignments, purpose));
  for (const std::string& warning : design.Warnings()) Note("warning: " + warning);
  return design;
}

Option ThreadsOption(std::optional<int64_t>* threads) {
  return {"--threads", "N",
          "Threads that compute. By default as many as the CPU affinity, cgroup quota and Slurm "
          "allocation allow.",
          threads};
}

absl::StatusOr<int> ChosenThreads(const std::optional<int64_t>& threads, int least) {
  if (!threads) return DefaultThreads();
  if (*threads < least || *threads > kMaxThreads) {
    return absl::InvalidArgumentError(
        absl::StrCat("--threads must be from ", least, " to ", kMaxThreads, ", not ", *threads));
  }
  return static_cast<int>(*threads);
}

void LogFlags::AddTo(Command& command) {
  command.options.push_back({.name = "--log-level",
                             .value_name = "LEVEL",
                             .help = "One of debug, info, warning, error and off.",
                             .target = &level,
                             .variable = "DEME_LOG_LEVEL"});
  command.options.push_back({.name = "--log-json",
                             .help = "Log one JSON object a line.",
                             .target = &json,
                             .variable = "DEME_LOG_JSON"});
}

absl::Status LogFlags::Apply() const { return ConfigureLogging(level, json); }

void AccessFlags::AddTo(Command& command) {
  command.options.push_back({.name = "--credentials",
                             .value_name = "FILE",
                             .help = "This role's file from `deme credentials`.",
                             .target = &credentials_file,
                             .variable = "DEME_CREDENTIALS"});
  command.options.push_back(
      {"--insecure", "",
       "Without credentials, allow other accounts, and addresses beyond loopback.", &insecure});
  command.provisos.push_back({{"--insecure"},
                              [this] { return credentials_file.empty(); },
                              "with credentials, from --credentials or DEME_CREDENTIALS"});
}

absl::StatusOr<Access> AccessFlags::Read(Role role) const {
  Access access = {.insecure = insecure};
  if (!credentials_file.empty()) {
    DEME_ASSIGN_OR_RETURN(access.credentials, ReadCredentials(credentials_file, role));
    const std::string warning = ExpiryWarning(*access.credentials, std::time(nullptr));
    if (!warning.empty()) spdlog::warn("{}", warning);
  }
  return access;
}

void HttpFlags::AddTo(Command& command) {
  command.options.push_back({"--http", "ADDR",
                             absl::StrCat("Where to serve HTTP. By default ", kDefaultHttpAddress,
                                          ", or any free port if that is taken."),
                             &address});
  command.options.push_back(
      {"--allow-host", "NAME", "Another host name that browsers may use.", &allowed_hosts});
}

absl::StatusOr<std::unique_ptr<http::Server>> HttpFlags::Bind(const Access& access) const {
  const absl::StatusOr<Address> parsed =
      Address::Parse(address.empty() ? kDefaultHttpAddress : address);
  DEME_RETURN_IF_ERROR(WithContext(parsed.status(), "--http"));
  http::ServerOptions options = {*parsed, access, allowed_hosts};
  absl::StatusOr<std::unique_ptr<http::Server>> server = http::Server::Bind(options);
  if (!address.empty() || !absl::IsAlreadyExists(server.status())) return server;
  options.address.port = 0;
  return http::Server::Bind(options);
}

}  // namespace deme::cli
