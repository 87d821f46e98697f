#include "core/models/creatures/evolution/genome_bytes.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "core/models/creatures/evolution/refusal.h"

namespace deme::evolution {

static_assert(std::endian::native == std::endian::little, "weights are copied as they are");

std::string_view CellBytes(const voxel::Body& body) {
  return {reinterpret_cast<const char*>(body.cells.data()), static_cast<size_t>(body.size())};
}

void AppendGenome(const voxel::Genome& genome, std::string& bytes) {
  bytes.append(CellBytes(genome.body));
  bytes.append(reinterpret_cast<const char*>(genome.weights.data()),
               genome.weights.size() * sizeof(float));
}

absl::StatusOr<voxel::Body> ParseCells(std::string_view bytes, const Rules& rules) {
  voxel::Body body{.width = rules.trial.width, .height = rules.trial.height};
  if (std::ssize(bytes) != body.size()) return Refusal("a body has the wrong size");
  std::memcpy(body.cells.data(), bytes.data(), bytes.size());
  if (!voxel::IsValid(body)) return Refusal("a body breaks the body rules");
  return body;
}

absl::StatusOr<voxel::Genome> ParseGenome(std::string_view bytes, const Rules& rules) {
  if (bytes.size() != rules.GenomeBytes()) return Refusal("a genome has the wrong size");
  const voxel::BrainShape brain = rules.trial.brain();
  voxel::Genome genome;
  DEME_ASSIGN_OR_RETURN(genome.body, ParseCells(bytes.substr(0, brain.outputs), rules));
  bytes.remove_prefix(brain.outputs);
  genome.weights.resize(brain.weights());
  std::memcpy(genome.weights.data(), bytes.data(), bytes.size());
  for (const float weight : genome.weights) {
    if (!std::isfinite(weight)) return Refusal("a weight is not a finite number");
  }
  return genome;
}

}  // namespace deme::evolution
