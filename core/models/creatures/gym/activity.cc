#include "core/models/creatures/gym/activity.h"

#include <algorithm>

namespace deme::gym {

void Activity::Reset(const Mesh& mesh, size_t bundle_size) {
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
      for (int i = 0; i < 4; ++i) rigid_sides.push_back({cell.corner(i), cell.corner(i + 1)});
      for (const int point : cell.corners) active[point] = true;
    }
    // A part's springs between fixed points come last.
    for (int i = part.springs.begin; i < part.springs.end; ++i) {
      const Spring& spring = mesh.springs[i];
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
