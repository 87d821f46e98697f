#pragma once

// From a target's cells to its numbers, whether they stand in a file or in the experiment.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/formats/node.h"
#include "deme/v1/experiment.pb.h"

namespace deme::input {

// docs/optimizing.md lists these.
inline constexpr size_t kMaxTargetValues = 100'000;
inline constexpr size_t kMaxTargetSeries = 64;

// Whether it is empty, or a usual word for no value.
bool IsGap(const Node& cell);

// Gives the target its heading, cut short if it is long, and the zone of one like `date
// (UTC+02:00)`.
void ReadTimeHeading(const std::string& heading, v1::Target& target);

inline std::optional<double> ZoneOfTarget(const v1::Target& target) {
  return target.has_zone() ? std::optional(target.zone()) : std::nullopt;
}

// Each is a list of cells, under its heading. The rows stay in their order, and each series is
// named like its column. Dates with a zone give the target theirs.
absl::Status ReadTargetTimes(const Node& column, v1::Target& target);
absl::Status ReadTargetSeries(const Node& column, v1::Target& target);

// Sorts the rows by time or step, and then by their values, so that their order means nothing.
void SortRows(v1::Target& target);

}  // namespace deme::input
