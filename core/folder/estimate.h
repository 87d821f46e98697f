#pragma once

#include <optional>

#include "core/base/status.h"
#include "core/experiment/design.h"

namespace deme {

// What a whole experiment takes, with the most replicates that its stopping rule allows.
struct Cost {
  // On one core of this machine.
  double cpu_seconds = 0;
  double table_bytes = 0;
  double other_file_bytes = 0;
  double checkpoint_bytes = 0;

  double disk_bytes() const { return table_bytes + other_file_bytes + checkpoint_bytes; }
};

// Extrapolates from the first runs of a few conditions, which get about `seconds` of this thread's
// time in all. A search's long generations are rehearsed from a few candidates. Gives nothing if
// one of those, or a step of another model, takes several times that.
absl::StatusOr<std::optional<Cost>> EstimateCost(const Design& design, double seconds);

}  // namespace deme
