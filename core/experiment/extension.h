#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "deme/v1/experiment.pb.h"

namespace deme {

struct Extension {
  std::optional<int64_t> replicates;
  // Those that get `replicates`; all if empty.
  std::vector<int64_t> conditions;
  // The new value of the model's length key.
  std::optional<int64_t> last_step;
  // What the user called that key, such as "days". Any other than the model's own is refused.
  std::vector<std::string> length_names;
  // The new value of its budget key.
  std::optional<int64_t> budget;
};

// `experiment` with larger counts.
absl::StatusOr<v1::Experiment> Extended(const v1::Experiment& experiment,
                                        const Extension& extension);

// OK if every result of `stored` is a start on `wanted`: they differ only in larger counts, and in
// keys that do not affect results or what is recorded. Otherwise names the key that differs.
absl::Status CheckContinues(const v1::Experiment& stored, const v1::Experiment& wanted);

}  // namespace deme
