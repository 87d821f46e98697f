#include "core/models/creatures/gym/islands.h"

#include <algorithm>
#include <cstdint>
#include <numeric>

namespace deme::gym {
namespace {

// Sets of points, each known by one of its members.
class PointSets {
 public:
  explicit PointSets(size_t points) : leaders_(points) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
  }

  int LeaderOf(int point) {
    while (leaders_[point] != point) point = leaders_[point] = leaders_[leaders_[point]];
    return point;
  }
  void Unite(int a, int b) {
    const int leader = LeaderOf(a);
    leaders_[LeaderOf(b)] = leader;
  }

 private:
  std::vector<int> leaders_;
};

class Survey {
 public:
  explicit Survey(const Mesh& mesh)
      : mesh_(mesh), roles_(mesh.start.size()), sets_(mesh.start.size()) {
    for (const int point : MovingPoints(mesh)) roles_[point] = Role::kMoving;
    for (const Spring& spring : mesh.springs) {
      Tie(spring.a, spring.b);
      Tie(spring.b, spring.a);
    }
    for (const Cell& cell : mesh.cells) {
      for (const int corner : cell.corners) {
        for (const int other : cell.corners) Tie(corner, other);
      }
    }
    for (int point = 0; point < std::ssize(roles_); ++point) {
      if (IsMember(point)) members_.push_back(point);
    }
  }

  void UniteWhatMayTouch(std::span<const Box> reaches) {
    for (const Cell& cell : mesh_.cells) {
      if (!BordersAnIsland(cell)) continue;
      Box box;
      for (const int corner : cell.corners) box.Add(reaches[corner]);
      for (const int point : members_) {
        if (!box.Touches(reaches[point]) || cell.HasCorner(point)) continue;
        for (const int corner : cell.corners) {
          if (IsMember(corner)) sets_.Unite(point, corner);
        }
      }
    }
  }

  std::vector<Island> Islands() {
    std::vector<Island> by_leader(roles_.size());
    for (const int point : members_) {
      Island& island = by_leader[sets_.LeaderOf(point)];
      (roles_[point] == Role::kMoving ? island.moving : island.anchors).push_back(point);
      island.scored |= mesh_.parts[mesh_.part_of[point]].scored;
    }
    for (const Cell& cell : mesh_.cells) {
      if (!BordersAnIsland(cell)) continue;
      for (const int corner : cell.corners) {
        if (roles_[corner] != Role::kAnchor) continue;
        const int leader = sets_.LeaderOf(corner);
        for (const int other : cell.corners) {
          if (sets_.LeaderOf(other) != leader) by_leader[leader].shore.push_back(other);
        }
      }
    }
    std::erase_if(by_leader, [](const Island& island) { return island.moving.empty(); });
    by_leader.shrink_to_fit();
    return by_leader;
  }

 private:
  enum class Role : uint8_t { kNone, kAnchor, kMoving };

  bool IsMember(int point) const { return roles_[point] != Role::kNone; }
  bool BordersAnIsland(const Cell& cell) const {
    return cell.outer_sides != 0 &&
           std::ranges::any_of(cell.corners, [this](int corner) { return IsMember(corner); });
  }

  // If `point` moves, `other` belongs with it.
  void Tie(int point, int other) {
    if (roles_[point] != Role::kMoving) return;
    roles_[other] = std::max(roles_[other], Role::kAnchor);
    sets_.Unite(point, other);
  }

  const Mesh& mesh_;
  // By point.
  std::vector<Role> roles_;
  PointSets sets_;
  std::vector<int> members_;
};

}  // namespace

std::vector<int> MovingPoints(const Mesh& mesh) {
  std::vector<bool> rigid(mesh.start.size());
  for (const Cell& cell : mesh.cells) {
    if (cell.material != Material::kRigid || !mesh.parts[cell.part].moves) continue;
    for (const Ends side : cell.sides) rigid[side.from] = rigid[side.to] = true;
  }
  std::vector<int> points;
  for (int point = 0; point < std::ssize(rigid); ++point) {
    if (!mesh.fixed[point] || rigid[point] || mesh.parts[mesh.part_of[point]].scored)
      points.push_back(point);
  }
  return points;
}

std::vector<Island> FindIslands(const Mesh& mesh, std::span<const Box> reaches) {
  Survey survey(mesh);
  survey.UniteWhatMayTouch(reaches);
  return survey.Islands();
}

}  // namespace deme::gym
