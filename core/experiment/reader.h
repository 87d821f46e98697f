#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/design.h"

namespace deme {

// Gives the bytes of a file that an experiment names, by the name as it is written there.
using FileLoader = std::function<absl::StatusOr<std::string>(const std::string& name)>;

struct ReadPurpose {
  // The stored experiment that it is to continue, if any. What that has is not refused for having
  // no effect, and a key that is left out keeps a former default with which that ran.
  std::optional<v1::Experiment> continues;
  // If not, only some of its settings are wanted, and others need have no effect.
  bool is_to_run = true;
};

struct ReadOptions {
  // Stands in messages. Its stem is the default of `name`.
  std::string file_name;
  // Each is KEY=VALUE, as after `--set`.
  std::vector<std::string> overrides;
  // Without one, an experiment that names a file is refused.
  FileLoader load;
  ReadPurpose purpose;
};

// Reads and checks an experiment in YAML or JSON, and opens nothing itself. Keys may be nested or
// dotted. A key that has no effect is refused, but in a manifest it is only warned of. Errors are
// INVALID_ARGUMENT, and `FaultOf` (fault.h) takes them apart.
absl::StatusOr<Design> ReadExperiment(const std::string& text, const ReadOptions& options = {});

struct FormReading {
  Design design;
  // Dotted, and without the indices of lists.
  std::set<std::string> dropped;
};

// The same for a form, which still holds what was typed before another choice made it idle. The
// model's keys that have no effect are dropped, unless the design or a named file gives them.
absl::StatusOr<FormReading> ReadForm(const std::string& text, const ReadOptions& options);

// As `ReadExperiment`, from a path. The files that it names are relative to it.
absl::StatusOr<Design> ReadExperimentFile(const std::string& path,
                                          const std::vector<std::string>& overrides = {},
                                          const ReadPurpose& purpose = {});

// `experiment` with overrides, each KEY=VALUE. Files that they name are relative to the current
// folder. Only the overrides must have an effect, and keys that it lacks get today's defaults.
absl::StatusOr<Design> WithOverrides(const v1::Experiment& experiment,
                                     const std::vector<std::string>& overrides);

// As `Design::Create`, but for a new job: keys that it lacks get today's defaults.
absl::StatusOr<Design> ReadNewExperiment(const v1::Experiment& experiment);

}  // namespace deme
