#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/status.h"

namespace deme::input {

// Whether it can be read as a date, perhaps with a time of day, in at least one way.
bool IsDate(const std::string& text);

// Makes the error about one of the texts.
using DateRefusal = std::function<absl::Status(size_t index, const std::string& cause)>;

// In milliseconds since 1970, on the clock of the earliest. Together the texts must show whether
// the day or the month comes first, if that matters.
absl::StatusOr<std::vector<double>> ReadDates(std::span<const std::string> texts,
                                              const DateRefusal& refuse);

// How many milliseconds that clock is ahead of UTC. Nothing if no text has a zone.
std::optional<double> ZoneOf(std::span<const std::string> texts);

// What the clock of zone `to` shows when that of `from` shows `time`. Unless both are known, they
// are taken for one clock.
double OnClockOf(std::optional<double> to, double time, std::optional<double> from);

// As `UTC+02:00`, and the reverse, which also takes `UTC` and `+02:00`.
std::string ZoneText(double zone);
std::optional<double> ParseZone(const std::string& text);

}  // namespace deme::input
