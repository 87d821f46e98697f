#pragma once

#include <string>

#include "core/base/status.h"
#include "core/models/creatures/evolution/trial.h"

namespace deme::film {

// An animated GIF of a trial in real time, which looks like a lane of the dashboard. It is `width`
// pixels wide and two fifths of that high.
absl::StatusOr<std::string> TrialGif(const evolution::Replay& replay, int width);

}  // namespace deme::film
