#include "core/models/creatures/voxel/ground.h"

#include <utility>

namespace deme::voxel {
namespace {

// Half the least thickness of the ground between two rooms of a strip.
constexpr float kHalfStorey = 0.5F;

// The top room has no ceiling, so there always is one.
const Room& FirstWithCeilingAbove(std::span<const Room> rooms, float y) {
  return *std::partition_point(rooms.begin(), rooms.end() - 1,
                               [y](const Room& room) { return room.ceiling <= y; });
}

Point NearestIn(const Room& room, Point p) {
  const float x =
      std::clamp(p.x + room.normal.x * std::max(room.Depth(p), 0.0F), room.left, room.right);
  return {x, std::clamp(p.y, room.FloorAt(x), room.ceiling)};
}

}  // namespace

Ground::Ground(std::vector<Room> rooms, std::vector<Tip> tips, Point start)
    : rooms_(std::move(rooms)), tips_(std::move(tips)), start_(start) {
  for (int i = 0; i < std::ssize(rooms_); ++i) {
    const Room& room = rooms_[i];
    if (lefts_.empty() || lefts_.back() != room.left) {
      lefts_.push_back(room.left);
      first_rooms_.push_back(i);
    }
    if (room.floor > -kFar) {
      lowest_floor_ = std::min({lowest_floor_, room.floor, room.FloorAt(room.right)});
    }
  }
  first_rooms_.push_back(static_cast<int>(rooms_.size()));
  std::ranges::sort(tips_, Precedes, &Tip::at);
}

int Ground::StripAt(float x) const {
  return static_cast<int>(std::upper_bound(lefts_.begin() + 1, lefts_.end(), x) - lefts_.begin()) -
         1;
}

std::span<const Room> Ground::RoomsOf(int strip) const {
  return {rooms_.begin() + first_rooms_[strip], rooms_.begin() + first_rooms_[strip + 1]};
}

const Room& Ground::RoomAt(Point p) const {
  return FirstWithCeilingAbove(RoomsOf(StripAt(p.x)), p.y - kHalfStorey);
}

float Ground::FloorUnder(Point p) const {
  return FirstWithCeilingAbove(RoomsOf(StripAt(p.x)), p.y).FloorAt(p.x);
}

Point Ground::NearestAir(Point p) const {
  Point nearest = p;
  float distance = INFINITY;
  const auto consider = [&](int strip) {
    const Point candidate = NearestIn(FirstWithCeilingAbove(RoomsOf(strip), p.y - kHalfStorey), p);
    if (const float length = Length(candidate - p); length < distance) {
      nearest = candidate;
      distance = length;
    }
  };
  const int own = StripAt(p.x);
  consider(own);
  for (int strip = own; strip > 0 && p.x - lefts_[strip] < distance; --strip) consider(strip - 1);
  for (int strip = own + 1; strip < std::ssize(lefts_) && lefts_[strip] - p.x < distance; ++strip) {
    consider(strip);
  }
  return nearest;
}

std::vector<std::vector<Point>> Ground::Polygons(const Box& box) const {
  std::vector<std::vector<Point>> polygons;
  for (int strip = StripAt(box.low.x), last = StripAt(box.high.x); strip <= last; ++strip) {
    std::optional<float> ceiling_below;
    for (const Room& room : RoomsOf(strip)) {
      const float left = std::max(room.left, box.low.x);
      const float right = std::min(room.right, box.high.x);
      if (room.floor > -kFar && left < right) {
        const Point top_left = {left, room.FloorAt(left)};
        const Point top_right = {right, room.FloorAt(right)};
        const float bottom =
            ceiling_below.value_or(std::min({box.low.y, top_left.y - 1, top_right.y - 1}));
        polygons.push_back({{left, bottom}, {right, bottom}, top_right, top_left});
      }
      ceiling_below = room.ceiling;
    }
  }
  return polygons;
}

}  // namespace deme::voxel
