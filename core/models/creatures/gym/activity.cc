#include "core/models/creatures/gym/activity.h"

#include <algorithm>

namespace deme::gym {

void Activity::Reset(const Mesh& mesh, std::span<const uint8_t> left_out, size_t bundle_size) {
  active.assign(mesh.start.size(), false);
  bundles.clear();
  free_springs.clear();
  fixed_springs.clear();
  rigid_sides.clear();
  for (const Part& part : mesh.parts) {
    if (!part.moves) continue;
    // Every contact of a scored part counts towards the deepest penetration.
    if (part.scored) std::fill_n(&active[part.points.begin], part.points.size(), true);
    for (const Cell& cell : part.cells.of(mesh.cells)) {
      if (cell.material != Material::kRigid) continue;
      for (const Ends side : cell.sides) {
        if (left_out[side.from]) continue;
        rigid_sides.push_back(side);
        active[side.from] = active[side.to] = true;
      }
    }
    // A part's springs between fixed points come last.
    for (int i = part.springs.begin; i < part.springs.end; ++i) {
      const Spring& spring = mesh.springs[i];
      if (left_out[spring.a] || left_out[spring.b]) continue;
      if (!mesh.fixed[spring.a] || !mesh.fixed[spring.b]) {
        free_springs.push_back(i);
        active[spring.a] = active[spring.b] = true;
      } else if (active[spring.a] || active[spring.b]) {
        fixed_springs.push_back(i);
      }
    }
  }
  for (size_t point = 0; point < active.size(); ++point) {
    const size_t bundle = point / bundle_size;
    if (active[point] && (bundles.empty() || bundles.back() != bundle)) bundles.push_back(bundle);
  }
}

}  // namespace deme::gym
