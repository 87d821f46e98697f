#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/design.h"

namespace deme {

// Gives the bytes of a file that an experiment names, by the name as it is written there.
using FileLoader = std::function<absl::StatusOr<std::string>(const std::string& name)>;

struct ReadOptions {
  // Stands in messages. Its stem is the default of `name`.
  std::string file_name;
  // Each is KEY=VALUE, as after `--set`.
  std::vector<std::string> overrides;
  // Without one, an experiment that names a file is refused.
  FileLoader load;
};

// Reads and checks an experiment in YAML or JSON, and opens nothing itself. Keys may be nested or
// dotted. Errors are INVALID_ARGUMENT, and `FaultOf` (fault.h) takes them apart.
absl::StatusOr<Design> ReadExperiment(const std::string& text, const ReadOptions& options = {});

// The same from a path. The files that it names are relative to it.
absl::StatusOr<Design> ReadExperimentFile(const std::string& path,
                                          const std::vector<std::string>& overrides = {});

// `experiment` with overrides, each KEY=VALUE. Files that they name are relative to the current
// folder.
absl::StatusOr<Design> WithOverrides(const v1::Experiment& experiment,
                                     const std::vector<std::string>& overrides);

}  // namespace deme
