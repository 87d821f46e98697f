#include "core/models/creatures/evolution/diversity.h"

#include <array>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/models/creatures/voxel/body.h"

namespace deme::evolution {

// Pairs agree in a cell where they have the same material, so counts of materials stand for them.
Diversity DiversityOf(std::string_view bodies, size_t cells) {
  const uint64_t count = bodies.size() / cells;
  absl::flat_hash_map<std::string_view, uint64_t> copies(count);
  for (size_t i = 0; i < count; ++i) ++copies[bodies.substr(i * cells, cells)];
  std::vector<std::array<uint64_t, voxel::kMaterials>> having(cells);
  for (const auto& [body, times] : copies) {
    for (size_t cell = 0; cell < cells; ++cell)
      having[cell][static_cast<uint8_t>(body[cell]) % voxel::kMaterials] += times;
  }
  uint64_t differences = 0;
  for (const auto& materials : having) {
    for (const uint64_t alike : materials) differences += alike * (count - alike);
  }
  return {static_cast<uint32_t>(copies.size()),
          count < 2 ? 0
                    : static_cast<double>(differences) /
                          static_cast<double>(count * (count - 1) * cells)};
}

}  // namespace deme::evolution
