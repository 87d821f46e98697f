#pragma once

// Genomes as they are stored, sent and hashed: a code for each cell, and then the weights as
// little-endian 32-bit floats.

#include <string>
#include <string_view>

#include "core/models/creatures/voxel/genome.h"

namespace deme::evolution {

std::string_view CellBytes(const voxel::Body& body);
std::string GenomeBytes(const voxel::Genome& genome);

// These require a code for each cell of the grid.
voxel::Body BodyIn(std::string_view bytes, int width, int height);
voxel::Genome GenomeIn(std::string_view bytes, int width, int height);

}  // namespace deme::evolution
