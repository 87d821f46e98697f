#pragma once

#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "cli/commands/common_options.h"
#include "coordinator/client/job_client.h"
#include "coordinator/scheduling/options.h"

// Flags of the commands that are, or talk to, a coordinator.
namespace deme::cli {

// An error names `flag`.
absl::StatusOr<Address> ParseAddress(const std::string& text, const std::string& flag);

// Where the coordinator is, and how to get in.
struct DialFlags {
  std::string coordinator = kDefaultCoordinatorAddress;
  AccessFlags access;

  void AddTo(Command& command);
  absl::StatusOr<ClientOptions> Read(Role role) const;
};

struct ClientFlags {
  DialFlags dial;
  std::string patience = "3s";

  void AddTo(Command& command);
  absl::StatusOr<ClientOptions> Read() const;
  absl::StatusOr<std::unique_ptr<JobClient>> Connect() const;
};

Option JobOption(int64_t* job);
Option JobsOption(std::vector<int64_t>* jobs);
// Goes on past a job that fails, unless the coordinator is out of reach. It reports each error but
// the last, which it gives.
absl::Status ForEachJob(const std::vector<int64_t>& jobs,
                        const std::function<absl::Status(int64_t)>& act);

// Adds the client flags, and runs `act` with a client. `Flags` has a member `client`.
template <typename Flags>
Command ClientCommand(
    Command command, const std::shared_ptr<Flags>& flags,
    const std::type_identity_t<std::function<absl::Status(JobClient&, const Flags&)>>& act) {
  flags->client.AddTo(command);
  command.run = [flags, act]() -> absl::Status {
    DEME_ASSIGN_OR_RETURN(const std::unique_ptr<JobClient> client, flags->client.Connect());
    return act(*client, *flags);
  };
  return command;
}

// How a coordinator treats its workers, and tells scripts where it listens.
struct CoordinatorFlags {
  std::string worker_timeout = absl::StrCat(CoordinatorOptions().worker_timeout_seconds, "s");
  double audit_share = CoordinatorOptions().audit_share;
  std::string address_file;

  void AddTo(Command& command);
  absl::StatusOr<CoordinatorOptions> Read() const;
  // The file appears whole, if it was asked for. `dashboard_url` may be empty.
  absl::Status WriteAddresses(const Address& listening, const std::string& dashboard_url) const;
};

}  // namespace deme::cli
