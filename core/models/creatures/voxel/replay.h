#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/math/watch.h"
#include "core/models/creatures/voxel/genome.h"
#include "core/models/creatures/voxel/outcome.h"
#include "core/models/creatures/voxel/point.h"
#include "core/models/creatures/voxel/settings.h"

namespace deme::voxel {

class ReferenceTrial;

struct Frame {
  // Seconds from the start of settling.
  float time = 0;
  // Indexed row * (width + 1) + column, top row first, so that cell (row, column) has the corners
  // (row, column) to (row + 1, column + 1). Those that no cell uses are at (0, 0).
  std::vector<Point> corners;
  // For each cell, the command that led here: -1 fully contracted to 1 fully extended. It is 0 for
  // other cells than muscles, and while settling.
  std::vector<float> commands;
  Point centre;
  // How far the centre has moved to the right since settling ended.
  float distance = 0;
  // The fitness if the trial ended here, and were valid.
  float score = 0;
};

struct Replay {
  // On this terrain alone. If it is valid and the objective is distance, its fitness is the last
  // frame's `distance`, unless the body `fell`.
  Outcome outcome;
  // Whether the trial ended early because the body fell out of the world.
  bool fell = false;
  // The start, and then one for each control step. An invalid trial ends with the frame that failed
  // its check, or the one before it if it diverged.
  std::vector<Frame> frames;
  // The index of the frame at which settling ends, which an invalid trial may not reach.
  int settled_frame = 0;
  // Convex polygons to fill, counter-clockwise, which cover the ground to at least 40 voxels either
  // side of the body's path. They may touch and overlap, so draw them without outlines.
  std::vector<std::vector<Point>> ground;
};

struct ReplayOptions {
  // A trial with more control steps than this keeps evenly spaced frames, and its last.
  int max_frames = 2000;
  TrialSeed seed;
  // Unless empty, sees the trial at its start and after every step.
  std::function<void(const ReferenceTrial&)> on_step;
};

// On the first terrain. Requires what `Evaluator` does. Gives nothing once `watch.Pulse()` is
// false.
std::optional<Replay> ReplayTrial(const TrialSettings& settings, const Genome& genome,
                                  const ReplayOptions& options, Watch& watch);

}  // namespace deme::voxel
