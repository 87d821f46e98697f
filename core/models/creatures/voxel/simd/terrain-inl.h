// Contact with terrain. All lanes meet plain floors together, and look for anything else together.
// A lane that has met a wall, a ceiling or a tip then takes the reference's own functions.

#if defined(DEME_VOXEL_TERRAIN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DEME_VOXEL_TERRAIN_INL_H
#undef DEME_VOXEL_TERRAIN_INL_H
#else
#define DEME_VOXEL_TERRAIN_INL_H
#endif

#include <vector>

#include "core/models/creatures/voxel/contact.h"
#include "core/models/creatures/voxel/simd/springs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deme::voxel::HWY_NAMESPACE {

class TerrainContact {
 public:
  TerrainContact(const StepConstants& rules, Lattice& lattice)
      : rules_(rules), lattice_(lattice), corners_(lattice.size) {}

  // Before any lane is loaded.
  void Use(const Ground& ground) {
    ground_ = &ground;
    tips_.clear();
    tip_counts_ = {};
  }

  // After the lattice has loaded the lane.
  void Load(int lane) {
    for (int index = 0; index < lattice_.size; ++index) {
      const bool present = lattice_.layouts[index].has_corner[lane];
      Remember(index, lane,
               present ? ground_->RoomAt(lattice_.sites[index].position[lane]) : Room{});
      corners_[index].pushed.Set(lane, false);
    }
    FindTips(lane);
    outline_.clear();
  }

  void Step() {
    StepLattice(lattice_, Stride{All(rules_.gravity)});
    Mask strayed = NoLanes();
    for (int index = 0; index < lattice_.size; ++index) {
      CollideMasses(index);
      strayed = hn::Or(strayed, hn::And(HasStrayed(index), *lattice_.layouts[index].has_corner));
    }
    for (uint32_t lanes = Bits(strayed); lanes != 0; lanes &= lanes - 1) {
      FindTips(std::countr_zero(lanes));
    }
    if (tips_.empty()) return;
    if (outline_.empty()) TraceOutline();
    uint32_t unsettled = ~0U;
    for (int pass = 0; pass < kMaxOutlinePasses && unsettled != 0; ++pass) {
      unsettled = CollideOutline(unsettled);
    }
  }

  HWY_INLINE Mask Touches(int index) const {
    const Corner& corner = corners_[index];
    const Floats depth = Depth(corner, *lattice_.sites[index].position);
    return hn::Or(*corner.pushed, depth > All(-kContactTolerance));
  }

 private:
  // How far a body may move before its nearby tips are looked up again.
  static constexpr float kLeeway = 0.25F;

  // Between steps, the `Ground::RoomAt` each lane's corner.
  struct Corner {
    StoredFloats left;
    StoredFloats right;
    StoredFloats floor;
    StoredFloats slope;
    StoredPoints normal;
    StoredFloats ceiling;
    StoredMask pushed;
  };

  // An edge of the lattice that is on some lanes' outlines, in one direction or the other.
  struct Edge {
    StoredMask forwards;
    StoredMask backwards;
    int from;
    int to;
  };

  struct Stride {
    HWY_INLINE void operator()(Site& site, Points force) const {
      const Points free = Accelerated(site, force, gravity);
      const Points velocity = {Clamp(free.x, All(kMaxStride)), Clamp(free.y, All(kMaxStride))};
      site.velocity = velocity;
      site.position = *site.position + velocity;
    }

    Floats gravity;
  };

  static HWY_INLINE Floats Depth(const Corner& corner, Points p) {
    return (*corner.floor + *corner.slope * (p.x - *corner.left) - p.y) * *corner.normal.y;
  }

  static HWY_INLINE Mask Spans(const Corner& corner, Floats x) {
    return hn::And(x >= *corner.left, x < *corner.right);
  }

  HWY_INLINE Mask HasStrayed(int index) const {
    const Points p = *lattice_.sites[index].position;
    return hn::Or(hn::Or(p.x<*range_low_.x, p.x> * range_high_.x),
                  hn::Or(p.y<*range_low_.y, p.y> * range_high_.y));
  }

  void Remember(int index, int lane, const Room& room) {
    Corner& corner = corners_[index];
    corner.left[lane] = room.left;
    corner.right[lane] = room.right;
    corner.floor[lane] = room.floor;
    corner.slope[lane] = room.slope;
    corner.normal.Set(lane, room.normal);
    corner.ceiling[lane] = room.ceiling;
  }

  Mass Take(int index, int lane) const {
    const Site& site = lattice_.sites[index];
    return {site.position[lane], site.velocity[lane], corners_[index].pushed[lane]};
  }

  void Put(int index, int lane, const Mass& mass) {
    lattice_.sites[index].position.Set(lane, mass.position);
    lattice_.sites[index].velocity.Set(lane, mass.velocity);
    corners_[index].pushed.Set(lane, mass.pushed);
    Remember(index, lane, ground_->RoomAt(mass.position));
  }

  HWY_INLINE void CollideMasses(int index) {
    Site& site = lattice_.sites[index];
    Corner& corner = corners_[index];
    const Points p = *site.position;
    const Floats depth = Depth(corner, p);
    Mask handled = hn::And(hn::And(Spans(corner, p.x), p.y <= *corner.ceiling), depth <= All(0));
    corner.pushed = NoLanes();
    if (hn::AllTrue(kTag, handled)) return;

    const Points velocity = *site.velocity;
    const Points normal = *corner.normal;
    const Points tangent = {normal.y, hn::Neg(normal.x)};
    const Floats impulse = hn::Min(hn::Max(hn::Neg(Dot(velocity, normal)), All(0)), depth);
    const Points braking = tangent * Clamp(Dot(velocity, tangent), All(rules_.friction) * impulse);
    const Points moved = p + (normal * depth - braking);
    const Floats most = hn::Min(All(kPlainDepth), hn::Min(p.x - *corner.left, *corner.right - p.x));
    const Mask plain = hn::And(hn::And(depth > All(0), depth < most), Spans(corner, moved.x));
    site.position = Choose(plain, moved, p);
    site.velocity = Choose(plain, velocity + (normal * impulse - braking), velocity);
    corner.pushed = plain;

    handled = hn::Or(handled, plain);
    const Mask left_over = hn::AndNot(handled, *lattice_.layouts[index].has_corner);
    for (uint32_t lanes = Bits(left_over); lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      Mass mass = Take(index, lane);
      CollideMass(*ground_, rules_.friction, mass);
      Put(index, lane, mass);
    }
  }

  // Lists all tips that the lane's body can meet while it stays within its range.
  void FindTips(int lane) {
    Box range = kEmptyBox;
    for (int index = 0; index < lattice_.size; ++index) {
      if (lattice_.layouts[index].has_corner[lane])
        range.Include(lattice_.sites[index].position[lane]);
    }
    range = range.Grown(kLeeway);
    range_low_.Set(lane, range.low);
    range_high_.Set(lane, range.high);

    size_t count = 0;
    ground_->ForEachTip(range.Grown(kTipReach), [&](const Tip& tip) {
      if (count == tips_.size()) tips_.emplace_back();
      tips_[count++].Set(lane, tip.at);
    });
    // The lane's other entries keep whatever they hold, which can only cause a needless look.
    tip_counts_[lane] = count;
    tips_.resize(std::ranges::max(tip_counts_));
  }

  void TraceOutline() {
    const auto has_cell = [&](int index) HWY_ATTR {
      return index >= 0 ? *lattice_.layouts[index].has_cell : NoLanes();
    };
    const auto add = [&](int from, int to, Mask left, Mask right) HWY_ATTR {
      if (!Any(hn::Xor(left, right))) return;
      Edge& edge = outline_.emplace_back(Edge{.from = from, .to = to});
      edge.forwards = hn::AndNot(right, left);
      edge.backwards = hn::AndNot(left, right);
    };
    // The lattice's last row and column have no cells, so no edge leaves it.
    for (int index = 0; index < lattice_.size; ++index) {
      add(index, index + 1, has_cell(index - lattice_.stride), has_cell(index));
      add(index, index + lattice_.stride, has_cell(index), has_cell(index - 1));
    }
  }

  // The lanes in which `CollideEdge` may have something to do.
  HWY_INLINE Mask MeetsTip(const Edge& edge) const {
    const Points first = *lattice_.sites[edge.from].position;
    const Points second = *lattice_.sites[edge.to].position;
    const Points from = Choose(*edge.forwards, first, second);
    const Points span = Choose(*edge.forwards, second, first) - from;
    const Floats square = Dot(span, span);
    // A little over the reach, for rounding.
    const Floats reach = All(1.1F * kTipReach * kTipReach) * square;
    Mask meets = NoLanes();
    for (const StoredPoints& tip : tips_) {
      const Points offset = *tip - from;
      const Floats along = Dot(span, offset);
      const Floats behind = Cross(span, offset);
      const Mask beside = hn::And(along > All(0), along < square);
      meets = hn::Or(meets, hn::And(beside, hn::And(behind > All(0), behind * behind < reach)));
    }
    return hn::And(meets, hn::Or(*edge.forwards, *edge.backwards));
  }

  // One pass for the given lanes. Gives those that need another.
  uint32_t CollideOutline(uint32_t wanted) {
    uint32_t pushed_deep = 0;
    for (const Edge& edge : outline_) {
      for (uint32_t lanes = Bits(MeetsTip(edge)) & wanted; lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        const int from = edge.forwards[lane] ? edge.from : edge.to;
        const int to = edge.forwards[lane] ? edge.to : edge.from;
        Mass first = Take(from, lane);
        Mass second = Take(to, lane);
        if (CollideEdge(*ground_, rules_.friction, first, second) > kDeepPush) {
          pushed_deep |= 1U << lane;
        }
        Put(from, lane, first);
        Put(to, lane, second);
        const Box range = {range_low_[lane], range_high_[lane]};
        if (!range.Holds(first.position) || !range.Holds(second.position)) FindTips(lane);
      }
    }
    return pushed_deep;
  }

  const StepConstants& rules_;
  Lattice& lattice_;
  const Ground* ground_ = nullptr;
  std::vector<Corner> corners_;
  // Empty until it is needed after a lane has been loaded.
  std::vector<Edge> outline_;
  StoredPoints range_low_{};
  StoredPoints range_high_{};
  std::vector<StoredPoints> tips_;
  std::array<size_t, kLanes> tip_counts_{};
};

}  // namespace deme::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
