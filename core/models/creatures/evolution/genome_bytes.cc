#include "core/models/creatures/evolution/genome_bytes.h"

#include <bit>
#include <cstring>

#include "core/models/creatures/evolution/cppn.h"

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
  return bytes;
}

GenomeFormat::GenomeFormat(const v1::Evolution& settings)
    : width_(static_cast<int>(settings.width())),
      height_(static_cast<int>(settings.height())),
      cppn_genes_(settings.encoding() == v1::Evolution::CPPN ? kCppnGenes : 0) {}

voxel::Body GenomeFormat::BodyIn(std::string_view bytes) const {
  voxel::Body body{.width = width_, .height = height_};
  std::memcpy(body.cells.data(), bytes.data(), body.size());
  return body;
}

voxel::Genome GenomeFormat::GenomeIn(std::string_view bytes) const {
  voxel::Genome genome = {.body = BodyIn(bytes)};
  bytes.remove_prefix(cells());
  genome.weights.resize(bytes.size() / sizeof(float));
  std::memcpy(genome.weights.data(), bytes.data(), bytes.size());
  const size_t weights = genome.weights.size() - cppn_genes_;
  genome.cppn.assign(genome.weights.begin() + static_cast<ptrdiff_t>(weights),
                     genome.weights.end());
  genome.weights.resize(weights);
  return genome;
}

}  // namespace deme::evolution
