#pragma once

// Genomes as they are stored, sent and hashed: a code for each cell, the weights and any CPPN as
// little-endian 32-bit floats, and then any memory.

#include <string>
#include <string_view>

#include "core/models/creatures/trial/physics.h"

namespace deme::evolution {

std::string_view CellBytes(const voxel::Body& body);
std::string GenomeBytes(const voxel::Genome& genome);

class GenomeFormat {
 public:
  explicit GenomeFormat(const Physics& physics, size_t cppn_genes = 0);

  size_t cells() const { return static_cast<size_t>(width_) * height_; }
  // Without a memory.
  size_t Size() const { return cells() + (weights_ + cppn_genes_) * sizeof(float); }

  // These require bytes enough.
  voxel::Body BodyIn(std::string_view bytes) const;
  voxel::Genome GenomeIn(std::string_view bytes) const;

 private:
  int width_;
  int height_;
  size_t weights_;
  size_t cppn_genes_;
};

}  // namespace deme::evolution
