#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "core/models/creatures/voxel/geometry.h"
#include "core/models/creatures/voxel/terrain.h"

namespace deme::voxel {

// Farther than any body gets. A floor at minus this is no floor.
inline constexpr float kFar = 1e9F;

// A piece of open air, from `left` up to but not including `right`. By default, all there is.
struct Room {
  float left = -kFar;
  float right = kFar;
  // The floor's height at `left`.
  float floor = -kFar;
  float slope = 0;
  Point normal = {0, 1};
  float ceiling = INFINITY;

  bool Spans(float x) const { return x >= left && x < right; }
  float FloorAt(float x) const { return floor + slope * (x - left); }
  // The distance below the floor's line; negative above it.
  float Depth(Point p) const { return (FloorAt(p.x) - p.y) * normal.y; }
};

// A corner of the ground that sticks out, by a right angle or a blunter one.
struct Tip {
  // Just inside the ground, so that a mass that slides over the corner never snags on it.
  Point at;
  // The directions in which its two faces leave it.
  Point faces[2];
};

// Any terrain but the flat floor, as vertical strips that each hold a stack of rooms.
class Ground {
 public:
  // For bodies on a grid of the given size. Nothing if the terrain has no room for one to start.
  static std::optional<Ground> Make(const Terrain& terrain, int body_width, int body_height);
  // Whether `Make` would succeed for a world with a solid cell, at a fraction of its cost.
  static bool HasRoom(const CellWorld& world, int body_width, int body_height);

  // Where the body's lower left corner starts.
  Point start() const { return start_; }
  float lowest_floor() const { return lowest_floor_; }

  // The room of this point's strip that holds it, or else the one that is nearest in height.
  const Room& RoomAt(Point p) const;
  // The height of the floor under a point; for one inside the ground, of the floor above it.
  float FloorUnder(Point p) const;
  // The nearest point that is not inside the ground.
  Point NearestAir(Point p) const;
  // Convex polygons that cover the ground between the box's sides, and at least to its bottom.
  std::vector<std::vector<Point>> Polygons(const Box& box) const;

  // Visits the tips in a box, ordered by x and then y.
  template <typename Visit>
  void ForEachTip(const Box& box, Visit visit) const {
    auto tip = FirstTipFrom(box.low);
    while (tip != tips_.end() && tip->at.x <= box.high.x) {
      if (tip->at.y < box.low.y) {
        tip = FirstTipFrom({tip->at.x, box.low.y});
      } else if (tip->at.y > box.high.y) {
        tip = FirstTipFrom({tip->at.x, INFINITY});
      } else {
        visit(*tip++);
      }
    }
  }

 private:
  // The rooms cover every x, and are ordered by strip and then upwards.
  Ground(std::vector<Room> rooms, std::vector<Tip> tips, Point start);

  static bool Precedes(Point a, Point b) { return std::tie(a.x, a.y) < std::tie(b.x, b.y); }
  std::vector<Tip>::const_iterator FirstTipFrom(Point p) const {
    return std::ranges::lower_bound(tips_, p, Precedes, &Tip::at);
  }
  int StripAt(float x) const;
  std::span<const Room> RoomsOf(int strip) const;

  std::vector<Room> rooms_;
  // By strip. `first_rooms_` has one more entry.
  std::vector<float> lefts_;
  std::vector<int> first_rooms_;
  std::vector<Tip> tips_;
  Point start_;
  float lowest_floor_ = kFar;
};

}  // namespace deme::voxel
