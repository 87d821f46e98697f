// Turns each kind of terrain into rooms and tips.

#include <utility>

#include "core/models/creatures/voxel/ground.h"

namespace deme::voxel {
namespace {

// Generated ground ends at about this x, and at minus this.
constexpr double kExtent = 4096;
constexpr float kTipInset = 0x1p-8F;

Point Unit(Point direction) { return direction / Length(direction); }

// The surface runs through the tip with the air on its left.
Tip MakeTip(Point at, Point arriving, Point leaving) {
  const Point tangent = Unit(arriving) + Unit(leaving);
  const Point inwards = Unit({tangent.y, -tangent.x});
  return {at + inwards * kTipInset, {Unit(arriving) * -1, Unit(leaving)}};
}

// A generated terrain's surface from left to right.
std::vector<Point> Profile(const Terrain& terrain, int body_width) {
  std::vector<Point> points;
  const auto add = [&points](double x, double y) {
    const Point point = {static_cast<float>(x), static_cast<float>(y)};
    if (points.empty() || points.back() != point) points.push_back(point);
  };
  add(-kFar, -kFar);
  add(-kExtent, -kFar);
  add(-kExtent, 0);
  const double first = body_width + terrain.run_up;
  using enum Terrain::Kind;
  if (terrain.kind == kFlat || terrain.kind == kSlope) {
    add(first, 0);
    add(kExtent, terrain.kind == kSlope ? terrain.gradient * (kExtent - first) : 0);
  } else if (terrain.kind == kStairsUp || terrain.kind == kStairsDown) {
    const double rise = terrain.kind == kStairsUp ? terrain.height : -terrain.height;
    add(first, 0);
    for (int i = 0; points.back().x < kExtent; ++i) {
      add(first + i * terrain.spacing, (i + 1) * rise);
      add(first + (i + 1) * terrain.spacing, (i + 1) * rise);
    }
  } else {
    const double period = terrain.width + terrain.spacing;
    add(first, 0);
    for (int i = 0; points.back().x < kExtent; ++i) {
      const double x = first + i * period;
      if (terrain.kind == kBumps) {
        add(x + terrain.width / 2, terrain.height);
      } else {
        const double level = terrain.kind == kGaps ? -kFar : terrain.height;
        add(x, level);
        add(x + terrain.width, level);
      }
      add(x + terrain.width, 0);
      add(first + (i + 1) * period, 0);
    }
  }
  add(points.back().x, -kFar);
  add(kFar, -kFar);
  return points;
}

std::vector<Room> ProfileRooms(const std::vector<Point>& profile) {
  std::vector<Room> rooms;
  for (size_t i = 1; i < profile.size(); ++i) {
    const Point from = profile[i - 1];
    const Point to = profile[i];
    if (to.x == from.x) continue;
    const float slope = (to.y - from.y) / (to.x - from.x);
    rooms.push_back({from.x, to.x, from.y, slope, Unit({-slope, 1})});
  }
  return rooms;
}

std::vector<Tip> ProfileTips(const std::vector<Point>& profile) {
  std::vector<Tip> tips;
  for (size_t i = 1; i + 1 < profile.size(); ++i) {
    const Point arriving = profile[i] - profile[i - 1];
    const Point leaving = profile[i + 1] - profile[i];
    // A step lower than the inset is no obstacle, and may be too short to have a direction.
    if (std::min(Length(arriving), Length(leaving)) < kTipInset) continue;
    if (Cross(arriving, leaving) < 0) tips.push_back(MakeTip(profile[i], arriving, leaving));
  }
  return tips;
}

bool IsSolid(const CellWorld& world, int x, int y) {
  return x >= 0 && x < world.width && y >= 0 && y < world.height &&
         world.solid[y * world.width + x] != 0;
}

// A mass could slip between two cells that touch only at a corner, so the cell under the upper one
// is filled.
CellWorld Sealed(CellWorld world) {
  for (int y = world.height - 1; y > 0; --y) {
    const uint8_t* row = &world.solid[static_cast<size_t>(y) * world.width];
    const uint8_t* below = row - world.width;
    if (std::equal(below, row, row)) continue;
    for (int x = 0; x < world.width; ++x) {
      if (row[x] == 0 || below[x] != 0) continue;
      for (const int side : {x - 1, x + 1}) {
        if (IsSolid(world, side, y - 1) && !IsSolid(world, side, y)) {
          world.solid[(y - 1) * world.width + x] = 1;
        }
      }
    }
  }
  return world;
}

std::vector<Room> CellRooms(const CellWorld& world) {
  const auto same_as_left = [&world](int x) {
    for (int y = 0; y < world.height; ++y) {
      if (IsSolid(world, x, y) != IsSolid(world, x - 1, y)) return false;
    }
    return true;
  };
  std::vector<Room> rooms;
  for (int x = -1, end = 0; x <= world.width; x = end++) {
    while (end <= world.width && same_as_left(end)) ++end;
    Room room = {.left = x < 0 ? -kFar : static_cast<float>(x),
                 .right = end > world.width ? kFar : static_cast<float>(end)};
    for (int y = 0; y < world.height; ++y) {
      if (!IsSolid(world, x, y)) continue;
      if (!IsSolid(world, x, y - 1)) {
        rooms.push_back(room);
        rooms.back().ceiling = static_cast<float>(y);
      }
      room.floor = static_cast<float>(y + 1);
    }
    rooms.push_back(room);
  }
  return rooms;
}

std::vector<Tip> CellTips(const CellWorld& world) {
  std::vector<Tip> tips;
  for (int y = 0; y < world.height; ++y) {
    for (int x = 0; x < world.width; ++x) {
      if (!IsSolid(world, x, y)) continue;
      for (const auto& [dx, dy] : {std::pair{-1, -1}, {-1, 1}, {1, -1}, {1, 1}}) {
        if (IsSolid(world, x + dx, y) || IsSolid(world, x, y + dy)) continue;
        const Point corner = {static_cast<float>(x + (dx > 0)), static_cast<float>(y + (dy > 0))};
        const Point across = {static_cast<float>(-dx), 0};
        const Point upright = {0, static_cast<float>(-dy)};
        tips.push_back({corner + Unit(across + upright) * kTipInset, {across, upright}});
      }
    }
  }
  return tips;
}

std::optional<CellWorld::Start> FindStart(const CellWorld& world, int width, int height) {
  const auto solids_in_row = [&](int left, int y) {
    int solids = 0;
    for (int x = left; x < left + width; ++x) solids += IsSolid(world, x, y);
    return solids;
  };
  const auto is_clear = [&](CellWorld::Start start) {
    for (int y = start.y; y < start.y + height; ++y) {
      if (solids_in_row(start.x, y) > 0) return false;
    }
    return true;
  };
  if (world.start) {
    const auto [x, y] = *world.start;
    const bool inside = x >= 0 && x < world.width && y >= 0 && y <= world.height;
    return inside && is_clear(*world.start) ? world.start : std::nullopt;
  }
  std::optional<CellWorld::Start> best;
  int best_support = 0;
  // The first column is the last choice, so that a step backwards is not a fall.
  for (int column = 1; column <= world.width && best_support < width; ++column) {
    const int x = column % world.width;
    for (int y = 1; y <= world.height; ++y) {
      if (const int support = solids_in_row(x, y - 1); support > best_support && is_clear({x, y})) {
        best = {x, y};
        best_support = support;
      }
    }
  }
  return best;
}

}  // namespace

bool Ground::HasRoom(const CellWorld& world, int body_width, int body_height) {
  // Without a given start, there is always room on the highest cell.
  return !world.start || FindStart(Sealed(world), body_width, body_height);
}

std::optional<Ground> Ground::Make(const Terrain& terrain, int body_width, int body_height) {
  if (!terrain.world) {
    const std::vector<Point> profile = Profile(terrain, body_width);
    return Ground(ProfileRooms(profile), ProfileTips(profile), {0, 0});
  }
  const CellWorld world = Sealed(*terrain.world);
  const std::optional<CellWorld::Start> start = FindStart(world, body_width, body_height);
  if (!start) return std::nullopt;
  return Ground(CellRooms(world), CellTips(world),
                {static_cast<float>(start->x), static_cast<float>(start->y)});
}

}  // namespace deme::voxel
