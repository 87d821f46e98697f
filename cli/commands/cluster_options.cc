#include "cli/commands/cluster_options.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "cli/terminal/logging.h"
#include "cli/terminal/units.h"

namespace deme::cli {
namespace {

// A coordinator that has answered once is probably restarting.
constexpr double kOutageSeconds = 30;
// Idle workers report every second.
constexpr double kLeastWorkerTimeoutSeconds = 2;

}  // namespace

absl::StatusOr<Address> ParseAddress(const std::string& text, const std::string& flag) {
  absl::StatusOr<Address> address = Address::Parse(text);
  DEME_RETURN_IF_ERROR(WithContext(address.status(), flag));
  return address;
}

void DialFlags::AddTo(Command& command) {
  command.options.push_back({.name = "--coordinator",
                             .value_name = "HOST:PORT",
                             .help = "Where the coordinator listens.",
                             .target = &coordinator,
                             .variable = "DEME_COORDINATOR"});
  access.AddTo(command);
}

absl::StatusOr<ClientOptions> DialFlags::Read(Role role) const {
  ClientOptions options;
  DEME_ASSIGN_OR_RETURN(options.coordinator, ParseAddress(coordinator, "--coordinator"));
  DEME_ASSIGN_OR_RETURN(options.access, access.Read(role));
  DEME_RETURN_IF_ERROR(CheckExposure(options.coordinator, options.access));
  return options;
}

void ClientFlags::AddTo(Command& command) {
  dial.AddTo(command);
  command.options.push_back({.name = "--patience",
                             .value_name = "DURATION",
                             .help = "How long to keep trying a coordinator that does not answer.",
                             .target = &patience,
                             .variable = "DEME_PATIENCE"});
}

absl::StatusOr<ClientOptions> ClientFlags::Read() const {
  DEME_ASSIGN_OR_RETURN(ClientOptions options, dial.Read(Role::kClient));
  DEME_ASSIGN_OR_RETURN(options.patience_seconds, ParseDuration(patience, "--patience"));
  options.outage_seconds = std::max(options.patience_seconds, kOutageSeconds);
  return options;
}

absl::StatusOr<std::unique_ptr<JobClient>> ClientFlags::Connect() const {
  DEME_ASSIGN_OR_RETURN(ClientOptions options, Read());
  return JobClient::Create(std::move(options));
}

Option JobOption(int64_t* job) { return {"ID", "", "The job, as `submit` printed it.", job, true}; }

Option JobsOption(std::vector<int64_t>* jobs) {
  return {"ID", "", "One or more jobs, as `submit` printed them.", jobs, true};
}

absl::Status ForEachJob(const std::vector<int64_t>& jobs,
                        const std::function<absl::Status(int64_t)>& act) {
  absl::Status last;
  for (const int64_t job : jobs) {
    absl::Status status = act(job);
    if (status.ok()) continue;
    if (!last.ok()) ReportFailure(MessageOf(last));
    last = std::move(status);
    if (absl::IsUnavailable(last) || absl::IsDeadlineExceeded(last) ||
        absl::IsUnauthenticated(last))
      break;
  }
  return last;
}

void CoordinatorFlags::AddTo(Command& command) {
  command.options.push_back(
      {"--address-file", "FILE",
       "Once listening, write the real addresses here, as assignments for a shell.",
       &address_file});
  command.options.push_back({"--worker-timeout", "DURATION",
                             "Hand on the tasks of a worker that is silent for this long.",
                             &worker_timeout});
  command.options.push_back(
      {"--audit-share", "SHARE",
       "The share of tasks, from 0 to 1, that a second worker computes again.", &audit_share});
}

absl::StatusOr<CoordinatorOptions> CoordinatorFlags::Read() const {
  DEME_ASSIGN_OR_RETURN(const double timeout, ParseDuration(worker_timeout, "--worker-timeout"));
  if (timeout < kLeastWorkerTimeoutSeconds) {
    return absl::InvalidArgumentError(
        absl::StrCat("--worker-timeout must be at least ", kLeastWorkerTimeoutSeconds, "s"));
  }
  if (audit_share < 0 || audit_share > 1) {
    return absl::InvalidArgumentError("--audit-share must be from 0 to 1");
  }
  return CoordinatorOptions{.worker_timeout_seconds = timeout, .audit_share = audit_share};
}

absl::Status CoordinatorFlags::WriteAddresses(const Address& listening,
                                              const std::string& dashboard_url) const {
  if (address_file.empty()) return absl::OkStatus();
  std::string text = absl::StrCat("DEME_COORDINATOR='", listening.ToDial().Text(), "'\n");
  if (!dashboard_url.empty()) absl::StrAppend(&text, "DEME_DASHBOARD='", dashboard_url, "'\n");
  // It is for this account alone, since a shell will run it.
  std::string draft = address_file + ".XXXXXX";
  const int file = mkstemp(draft.data());
  const bool whole = file >= 0 && write(file, text.data(), text.size()) == std::ssize(text);
  if (file >= 0 && close(file) == 0 && whole &&
      std::rename(draft.c_str(), address_file.c_str()) == 0) {
    return absl::OkStatus();
  }
  const std::string cause = std::strerror(errno);
  std::remove(draft.c_str());
  return absl::InvalidArgumentError(absl::StrCat("--address-file: ", address_file, ": ", cause));
}

}  // namespace deme::cli
