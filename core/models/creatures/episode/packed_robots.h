#pragma once

// `episode.robots`: many robots under one condition's settings, with a run for each. A coordinator
// only passes their bytes on, and a worker checks those that it plays.

#include <cstdint>
#include <string>

#include "core/base/status.h"
#include "core/experiment/model_schema.h"
#include "episode.pb.h"

namespace deme::episode {

// Takes the keys of one robot, and leaves out the settings that its creature was bred in.
std::string Packed(v1::Episode robot);

// Runs take the robots in turn, and each further turn has other draws.
struct Turn {
  // Ready for `CheckRobot`.
  v1::Episode robot;
  uint64_t replicate = 0;
};
absl::StatusOr<Turn> TurnOf(const v1::Episode& settings, uint64_t run);

// The settings with only the robots of these runs.
v1::Episode ForRuns(const v1::Episode& settings, uint64_t first_run, uint64_t runs);

// A `format_version`, and a list in `base64`.
const input::FileForm& RobotsForm();

}  // namespace deme::episode
