#include "core/models/creatures/evolution/genome_bytes.h"

#include <bit>
#include <cstring>

namespace deme::evolution {

static_assert(std::endian::native == std::endian::little, "weights are copied as they are");

std::string_view CellBytes(const voxel::Body& body) {
  return {reinterpret_cast<const char*>(body.cells.data()), static_cast<size_t>(body.size())};
}

std::string GenomeBytes(const voxel::Genome& genome) {
  const size_t weight_bytes = genome.weights.size() * sizeof(float);
  std::string bytes;
  bytes.reserve(genome.body.size() + weight_bytes);
  bytes.append(CellBytes(genome.body));
  bytes.append(reinterpret_cast<const char*>(genome.weights.data()), weight_bytes);
  return bytes;
}

voxel::Body BodyIn(std::string_view bytes, int width, int height) {
  voxel::Body body{.width = width, .height = height};
  std::memcpy(body.cells.data(), bytes.data(), body.size());
  return body;
}

voxel::Genome GenomeIn(std::string_view bytes, int width, int height) {
  voxel::Genome genome = {.body = BodyIn(bytes, width, height)};
  bytes.remove_prefix(genome.body.size());
  genome.weights.resize(bytes.size() / sizeof(float));
  std::memcpy(genome.weights.data(), bytes.data(), bytes.size());
  return genome;
}

}  // namespace deme::evolution
