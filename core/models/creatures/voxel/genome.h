#pragma once

#include <string>
#include <vector>

#include "core/models/creatures/voxel/body.h"

namespace deme::voxel {

// The inputs that every brain has, of which the clock's come first. Ground senses follow them.
inline constexpr int kClockInputs = 2;
inline constexpr int kBaseInputs = 8;

struct BrainShape {
  int inputs = kBaseInputs;
  int hidden_units = 8;
  // One for each cell of the grid.
  int outputs = 25;

  // Both count biases too.
  int hidden_weights() const { return hidden_units * (inputs + 1); }
  int weights() const { return hidden_weights() + outputs * (hidden_units + 1); }

  bool operator==(const BrainShape&) const = default;
};

struct Genome {
  Body body;
  // For each hidden unit its weights by input and then its bias; after those, for each cell its
  // weights by hidden unit and then its bias.
  std::vector<float> weights;
  // Empty unless a network drew the body. No trial looks at it.
  std::vector<float> cppn;
  // What a trainer keeps for its next call, or for a child. No trial or creature file has it.
  std::string memory;

  bool operator==(const Genome&) const = default;
};

}  // namespace deme::voxel
