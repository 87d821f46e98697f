#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "core/base/status.h"
#include "core/models/creatures/trial/trial.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

// One side of a MAP-Elites archive.
struct ArchiveAxis {
  // As in an experiment.
  std::string name;
  v1::Evolution::MapElites::Descriptor descriptor;
  // An index into the rules' measures, which then stands in place of the descriptor; or -1.
  int measure = -1;
  double min = 0;
  double max = 1;
};

// The message starts with the dotted key at fault.
absl::Status CheckAxes(const v1::Evolution& settings);
std::array<ArchiveAxis, 2> AxesOf(const v1::Evolution& settings);

// A valid creature's cell: y * bins + x.
uint32_t NicheOf(const std::array<ArchiveAxis, 2>& axes, uint32_t bins, const voxel::Body& body,
                 const TrialResult& outcome);

}  // namespace deme::evolution
