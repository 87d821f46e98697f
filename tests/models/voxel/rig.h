#pragma once

#include "core/models/creatures/voxel/reference.h"
#include "core/models/creatures/voxel/replay.h"
#include "tests/models/voxel/samples.h"

namespace deme::voxel {

inline TrialSettings Fitted(TrialSettings settings, const Body& body) {
  settings.width = body.width;
  settings.height = body.height;
  return settings;
}

inline Replay ReplayOf(const TrialSettings& settings, const Genome& genome,
                       const ReplayOptions& options = {}) {
  Watch never;
  return ReplayTrial(settings, genome, options, never).value();
}

// A body on the settings' first terrain, for a test to place, throw and step. The reference alone
// allows that, and other tests tie the kernel to it. Units are voxels and seconds.
struct Rig {
  Rig(const Body& shape, const TrialSettings& settings)
      : rules(Fitted(settings, shape)),
        ground(GroundsOf(Fitted(settings, shape))[0]),
        body(rules, ground ? &*ground : nullptr, shape) {}

  void Shift(Point offset) {
    for (const int corner : body.corners()) at(corner) += offset;
  }
  void Throw(Point velocity, float spin = 0) {
    const Point middle = centre();
    for (const int corner : body.corners()) {
      const Point arm = at(corner) - middle;
      body.masses()[corner].velocity = (velocity + Point{-arm.y, arm.x} * spin) / rate();
    }
  }
  void Run(double seconds) {
    for (int64_t step = std::lround(seconds * rate()); step > 0; --step) body.Step();
  }

  Point& at(int corner) { return body.masses()[corner].position; }
  Point centre() const { return body.Observe().centre; }
  Point velocity() const { return body.Observe().velocity * rate(); }
  float rate() const { return static_cast<float>(rules.physics_rate); }

  const StepConstants rules;
  const std::optional<Ground> ground;
  SoftBody body;
};

}  // namespace deme::voxel
