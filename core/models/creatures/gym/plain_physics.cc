#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "core/models/creatures/gym/contact.h"
#include "core/models/creatures/gym/laws.h"
#include "core/models/creatures/gym/physics.h"

namespace deme::gym {
namespace {

using Vectors = std::vector<Vector>;

// start + seconds * rate, point by point.
Vectors Advanced(Vectors start, double seconds, const Vectors& rate) {
  for (size_t i = 0; i < start.size(); ++i) start[i] += seconds * rate[i];
  return start;
}

// How far the start of a spring is moved, and its end the other way.
Vector Correction(const Limit& limit, Vector span, double natural_length) {
  if (IsWithin(limit, Dot(span, span), natural_length)) return {};
  return Excess(limit, Dot(span, span), natural_length) * span;
}

class PlainPhysics final : public Physics {
 public:
  void Reset(const Mesh& mesh, const State& state) override {
    mesh_ = &mesh;
    now_ = state;
    targets_.clear();
    for (const Spring& spring : mesh.springs) targets_.push_back(spring.natural_length);
    rest_lengths_ = targets_;
    moving_springs_.clear();
    for (const Part& part : mesh.parts) {
      for (int i = part.springs.begin; part.moves && i < part.springs.end; ++i)
        moving_springs_.push_back(i);
    }
  }

  StepResult Step(std::span<const double> actions, State& state) override {
    for (const DrivenSide& side : mesh_->driven_sides)
      targets_[side.spring] = TargetOf(side, actions);
    for (int substep = 0; substep < kSubsteps; ++substep) {
      for (const Part& part : mesh_->parts) {
        if (part.is_robot && HasCollapsed(part)) return StepResult::kCollapsed;
      }
      if (!Substep()) return StepResult::kDiverged;
    }
    if (!AreBounded(now_.velocities)) return StepResult::kDiverged;
    state = now_;
    return StepResult::kSound;
  }

  StepResult StepInFull(std::span<const Vector> shifts, std::span<const double> actions,
                        State& state) {
    shifts_ = shifts;
    const StepResult result = Step(actions, state);
    if (result != StepResult::kCollapsed) return result;
    if (!Substep() || !AreBounded(now_.velocities)) return StepResult::kDiverged;
    state = now_;
    return result;
  }

 private:
  struct OuterCell {
    const Cell* cell;
    Box box;
  };

  // False if a position ends out of bounds.
  bool Substep() {
    FindContacts();
    now_.earlier_positions = now_.positions;
    for (size_t i = 0; !shifts_.empty() && i < now_.positions.size(); ++i)
      now_.earlier_positions[i] -= shifts_[mesh_->part_of[i]];
    shifts_ = {};
    RelaxSprings();
    Integrate();
    LimitSprings();
    LimitRigidSides();
    return AreBounded(now_.positions);
  }

  std::vector<OuterCell> OuterCells(const Part& part) const {
    std::vector<OuterCell> outer;
    for (const Cell& cell : part.cells.of(mesh_->cells)) {
      if (cell.outer_sides != 0) outer.push_back({&cell, cell.BoxAt(now_.positions.data())});
    }
    return outer;
  }

  bool HasCollapsed(const Part& robot) const {
    const std::vector<OuterCell> cells = OuterCells(robot);
    size_t pairs = 0;
    for (const OuterCell& a : cells) {
      for (const OuterCell& b : cells) pairs += AreApart(*a.cell, *b.cell) && a.box.Touches(b.box);
    }
    return pairs > cells.size();
  }

  void FindContacts() {
    held_forces_.assign(now_.positions.size(), kGravity);
    const ContactArrays arrays{now_.positions.data(), now_.earlier_positions.data(),
                               held_forces_.data()};
    for (const Part& part : mesh_->parts) {
      for (const auto& [cell, box] : OuterCells(part)) {
        for (const Part& other : mesh_->parts) {
          if (!part.moves && !other.moves) continue;
          for (int point = other.points.begin; point < other.points.end; ++point) {
            if (!box.Holds(now_.positions[point]) || cell->HasCorner(point)) continue;
            now_.deepest_penetration =
                std::max(now_.deepest_penetration, Collide(*mesh_, point, *cell, arrays));
          }
        }
      }
    }
  }

  void RelaxSprings() {
    for (const int i : moving_springs_) {
      const Spring& spring = mesh_->springs[i];
      const double length = Length(now_.positions[spring.b] - now_.positions[spring.a]);
      rest_lengths_[i] = length + kRelaxation * (targets_[i] - length);
    }
  }

  Vectors Accelerations(const Vectors& positions, const Vectors& velocities) const {
    Vectors forces(positions.size());
    for (const int i : moving_springs_) {
      const Spring& spring = mesh_->springs[i];
      const Vector span = positions[spring.b] - positions[spring.a];
      const double length = Length(span);
      const Vector pull = spring.stiffness / length * (length - rest_lengths_[i]) * span;
      forces[spring.a] += pull;
      forces[spring.b] -= pull;
    }
    for (size_t i = 0; i < forces.size(); ++i) {
      forces[i] += held_forces_[i] - kDrag * velocities[i];
      if (positions[i].y < 0) forces[i] += Bedrock(positions[i], velocities[i]);
    }
    return forces;
  }

  // The classical Runge-Kutta step. Fixed points move in its stages, but not at its end.
  void Integrate() {
    constexpr double kWhole = kSubstepSeconds;
    constexpr double kHalf = kWhole / 2;
    Vectors& x = now_.positions;
    Vectors& v = now_.velocities;
    const Vectors a1 = Accelerations(x, v);
    const Vectors v2 = Advanced(v, kHalf, a1);
    const Vectors a2 = Accelerations(Advanced(x, kHalf, v), v2);
    const Vectors v3 = Advanced(v, kHalf, a2);
    const Vectors a3 = Accelerations(Advanced(x, kHalf, v2), v3);
    const Vectors v4 = Advanced(v, kWhole, a3);
    const Vectors a4 = Accelerations(Advanced(x, kWhole, v3), v4);
    for (size_t i = 0; i < x.size(); ++i) {
      if (mesh_->fixed[i]) continue;
      x[i] += kWhole / 6 * ((v[i] + 2 * (v2[i] + v3[i])) + v4[i]);
      v[i] += kWhole / 6 * (((a1[i] + 2 * a2[i]) + 2 * a3[i]) + a4[i]);
    }
  }

  // All are measured before any is moved.
  void LimitSprings() {
    const Vectors measured = now_.positions;
    for (const int i : moving_springs_) {
      const auto& [a, b, stiffness, natural_length] = mesh_->springs[i];
      const Vector correction = Correction(kSpringLimit, measured[b] - measured[a], natural_length);
      if (!mesh_->fixed[a]) now_.positions[a] += correction;
      if (!mesh_->fixed[b]) now_.positions[b] -= correction;
    }
  }

  // One after another, and fixed ends move too.
  void LimitRigidSides() {
    for (const Cell& cell : mesh_->cells) {
      if (cell.material != Material::kRigid || !mesh_->parts[cell.part].moves) continue;
      for (const Ends side : cell.sides) {
        Vector& a = now_.positions[side.from];
        Vector& b = now_.positions[side.to];
        const Vector correction = Correction(kRigidSideLimit, b - a, kVoxel);
        a += correction;
        b -= correction;
      }
    }
  }

  const Mesh* mesh_ = nullptr;
  // Those of objects with a free point.
  std::vector<int> moving_springs_;
  State now_;
  // By part, until the first substep.
  std::span<const Vector> shifts_;
  // By point: gravity and contacts, which hold for a substep.
  Vectors held_forces_;
  // By spring.
  std::vector<double> targets_;
  std::vector<double> rest_lengths_;
};

}  // namespace

std::unique_ptr<Physics> MakePlainPhysics() { return std::make_unique<PlainPhysics>(); }

StepResult StepInFull(const Mesh& mesh, std::span<const Vector> shifts,
                      std::span<const double> actions, State& state) {
  PlainPhysics physics;
  physics.Reset(mesh, state);
  return physics.StepInFull(shifts, actions, state);
}

}  // namespace deme::gym
