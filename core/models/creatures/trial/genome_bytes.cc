#include "core/models/creatures/trial/genome_bytes.h"

#include <bit>
#include <cstring>

namespace deme::evolution {

static_assert(std::endian::native == std::endian::little, "weights are copied as they are");

std::string_view CellBytes(const voxel::Body& body) {
  return {reinterpret_cast<const char*>(body.cells.data()), static_cast<size_t>(body.size())};
}

std::string GenomeBytes(const voxel::Genome& genome) {
  std::string bytes;
  bytes.reserve(genome.body.size() + (genome.weights.size() + genome.cppn.size()) * sizeof(float));
  bytes.append(CellBytes(genome.body));
  for (const std::vector<float>* numbers : {&genome.weights, &genome.cppn}) {
    bytes.append(reinterpret_cast<const char*>(numbers->data()), numbers->size() * sizeof(float));
  }
  bytes.append(genome.memory);
  return bytes;
}

GenomeFormat::GenomeFormat(const Physics& physics, size_t cppn_genes)
    : width_(physics.setup().width),
      height_(physics.setup().height),
      weights_(physics.traits().weights()),
      cppn_genes_(cppn_genes) {}

voxel::Body GenomeFormat::BodyIn(std::string_view bytes) const {
  voxel::Body body{.width = width_, .height = height_};
  std::memcpy(body.cells.data(), bytes.data(), body.size());
  return body;
}

voxel::Genome GenomeFormat::GenomeIn(std::string_view bytes) const {
  voxel::Genome genome = {.body = BodyIn(bytes)};
  bytes.remove_prefix(cells());
  genome.weights.resize(weights_);
  genome.cppn.resize(cppn_genes_);
  for (std::vector<float>* numbers : {&genome.weights, &genome.cppn}) {
    bytes.remove_prefix(
        bytes.copy(reinterpret_cast<char*>(numbers->data()), numbers->size() * sizeof(float)));
  }
  genome.memory = bytes;
  return genome;
}

}  // namespace deme::evolution
