#pragma once

#include <string>
#include <string_view>

#include "core/base/status.h"
#include "core/models/creatures/evolution/rules.h"
#include "core/models/creatures/voxel/genome.h"

// Genomes as they are stored, sent and hashed: a code for each cell, and then the weights.
namespace deme::evolution {

std::string_view CellBytes(const voxel::Body& body);
void AppendGenome(const voxel::Genome& genome, std::string& bytes);

// These refuse whatever could not be tried under `rules`.
absl::StatusOr<voxel::Body> ParseCells(std::string_view bytes, const Rules& rules);
absl::StatusOr<voxel::Genome> ParseGenome(std::string_view bytes, const Rules& rules);

}  // namespace deme::evolution
