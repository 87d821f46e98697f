#pragma once

#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/models/creatures/film/picture.h"
#include "core/models/creatures/trial/trial.h"

namespace deme::film {

// An animated GIF of a trial in real time, which looks like a lane of the dashboard. It is `width`
// pixels wide and two fifths of that high.
absl::StatusOr<std::string> TrialGif(const evolution::Replay& replay, int width);

// The replay's first frame, row by row from the top. It has no text, and so needs no font.
absl::StatusOr<std::vector<Colour>> Still(const evolution::Replay& replay, int width, int height);

}  // namespace deme::film
