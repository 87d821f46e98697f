#pragma once

#include <cmath>

#include "core/models/creatures/voxel/point.h"

namespace deme::voxel {

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(Point a, float factor) { return {a.x * factor, a.y * factor}; }
inline Point operator/(Point a, float divisor) { return {a.x / divisor, a.y / divisor}; }
inline void operator+=(Point& a, Point b) { a = a + b; }
inline void operator-=(Point& a, Point b) { a = a - b; }

inline float Dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
// Positive if `b` points to the left of `a`.
inline float Cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
inline float Length(Point a) { return std::sqrt(Dot(a, a)); }

struct Box {
  Point low;
  Point high;

  bool Holds(Point p) const {
    return p.x >= low.x && p.x <= high.x && p.y >= low.y && p.y <= high.y;
  }
  Box Grown(float margin) const {
    return {low - Point{margin, margin}, high + Point{margin, margin}};
  }
  void Include(Point p) {
    low = {p.x < low.x ? p.x : low.x, p.y < low.y ? p.y : low.y};
    high = {p.x > high.x ? p.x : high.x, p.y > high.y ? p.y : high.y};
  }
};

// Holds nothing until it includes a point.
inline constexpr Box kEmptyBox = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

}  // namespace deme::voxel
