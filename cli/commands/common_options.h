#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "coordinator/http/server.h"
#include "core/access/credentials.h"
#include "core/experiment/reader.h"

// Flags that several commands have, so that they read and behave alike in all.
namespace deme::cli {

Option ExperimentOption(std::string* file);
Option JsonOption(bool* json);
Option SetOption(std::vector<std::string>* assignments);
// Reads an experiment with those assignments, and shows its warnings.
absl::StatusOr<Design> ReadAndWarn(const std::string& file,
                                   const std::vector<std::string>& assignments,
                                   const ReadPurpose& purpose = {});

Option ThreadsOption(std::optional<int64_t>* threads);
// `DefaultThreads()` if the flag was not given.
absl::StatusOr<int> ChosenThreads(const std::optional<int64_t>& threads, int least = 1);

// --log-level and --log-json.
struct LogFlags {
  std::string level = "info";
  bool json = false;

  void AddTo(Command& command);
  absl::Status Apply() const;
};

// --credentials and --insecure.
struct AccessFlags {
  std::string credentials_file;
  bool insecure = false;

  void AddTo(Command& command);
  absl::StatusOr<Access> Read(Role role) const;
};

// --http and --allow-host.
struct HttpFlags {
  std::string address;
  std::vector<std::string> allowed_hosts;

  void AddTo(Command& command);
  // Without --http, takes the default port or, if that is in use, any free one.
  absl::StatusOr<std::unique_ptr<http::Server>> Bind(const Access& access) const;
};

}  // namespace deme::cli
