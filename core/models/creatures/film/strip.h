#pragma once

#include "core/models/creatures/film/canvas.h"
#include "core/models/creatures/trial/trial.h"

namespace deme::film {

// Stills from the start of a trial to its end, at even times and to one scale. There are at least
// two, unless it has fewer frames. The replay must outlive the figure.
Figure StripFigure(const evolution::Replay& replay, size_t stills);

}  // namespace deme::film
