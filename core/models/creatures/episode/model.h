#pragma once

#include "core/model/model.h"

namespace deme {

// A run is one episode of a task, so that a search outside deme can have a cluster score its
// robots.
const Model& EpisodeModel();

}  // namespace deme
