#pragma once

#include "core/models/creatures/voxel/ground.h"

// How a body that has just moved meets a `Ground`. A contact moves it out again and takes away
// speed, and never adds any.

namespace deme::voxel {

// On terrain, no mass moves farther along an axis in one physics step. That is less than half the
// thinnest ground, so the nearest way out is always the way that it came in.
inline constexpr float kMaxStride = 0.2F;
// A mass less deep than this below a floor, and than it is far from the room's sides, has met that
// floor and nothing else.
inline constexpr float kPlainDepth = 0.4F;
// A tip that is farther behind an edge than this has not come through it.
inline constexpr float kTipReach = 0.45F;
// Moving an edge off a tip moves its neighbours too, so after a push deeper than this the outline
// gets another pass.
inline constexpr float kDeepPush = 0.01F;
inline constexpr int kMaxOutlinePasses = 4;

struct Mass {
  Point position;
  // In voxels per physics step.
  Point velocity;
  // Whether the ground has pushed it in the latest physics step.
  bool pushed = false;
};

void CollideMass(const Ground& ground, float friction, Mass& mass);

// Moves an edge, which has the body on its left, off the tips that have come through it. Gives the
// depth of the deepest, or 0.
float CollideEdge(const Ground& ground, float friction, Mass& from, Mass& to);

}  // namespace deme::voxel
