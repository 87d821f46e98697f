#pragma once

#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/models/creatures/film/canvas.h"
#include "core/models/creatures/trial/trial.h"

namespace deme::film {

// A film of a trial in real time, which looks like a lane of the dashboard. It is `width` pixels
// wide, and two fifths of that high unless there is more to show.
absl::StatusOr<std::string> TrialGif(const evolution::Replay& replay, int width);
absl::StatusOr<std::string> TrialMp4(const evolution::Replay& replay, int width);

// The replay's first frame, row by row from the top. It has no text, and so needs no font.
absl::StatusOr<std::vector<Colour>> Still(const evolution::Replay& replay, int width, int height);

}  // namespace deme::film
