#pragma once

#include <cstdint>
#include <string_view>

namespace deme::voxel {

enum class Invalid : uint8_t { kNo, kInverted, kPenetrated, kDiverged };

// "inverted", "penetrated" or "diverged"; empty for a valid trial.
constexpr std::string_view CauseName(Invalid invalid) {
  constexpr std::string_view kNames[] = {"", "inverted", "penetrated", "diverged"};
  return kNames[static_cast<int>(invalid)];
}

// A valid trial may score lower still, so test `valid()` and not the fitness.
inline constexpr float kInvalidFitness = -100;

// On several terrains, the first that gives an invalid trial makes the whole invalid.
struct Outcome {
  float fitness = kInvalidFitness;
  Invalid invalid = Invalid::kNo;
  // Seconds from the start of settling to the check that failed; 0 if none did.
  float invalid_time = 0;
  // Means over the control steps after settling, and over terrains; 0 for an invalid trial.
  // The share of the body's corners that touch the ground, from 0 to 1.
  float mean_contact = 0;
  // The centre of mass's height above the ground, in voxels: mostly 0 to the grid's height.
  float mean_height = 0;
  // The fitness or, for an invalid trial, what it was at the last check that it passed.
  float reached = 0;
  // Control steps on all terrains, with settling.
  int steps = 0;

  bool valid() const { return invalid == Invalid::kNo; }
  bool operator==(const Outcome&) const = default;
};

}  // namespace deme::voxel
