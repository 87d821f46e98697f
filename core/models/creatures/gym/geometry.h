#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace deme::gym {

// The side of a cell, in the unit of all positions.
inline constexpr double kVoxel = 0.1;

struct Vector {
  double x = 0;
  double y = 0;

  Vector operator+(Vector other) const { return {x + other.x, y + other.y}; }
  Vector operator-(Vector other) const { return {x - other.x, y - other.y}; }
  Vector operator/(double divisor) const { return {x / divisor, y / divisor}; }
  friend Vector operator*(double factor, Vector v) { return {factor * v.x, factor * v.y}; }
  void operator+=(Vector other) { *this = *this + other; }
  void operator-=(Vector other) { *this = *this - other; }
  bool operator==(const Vector&) const = default;
};

inline double Dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y; }
inline double Cross(Vector a, Vector b) { return a.x * b.y - a.y * b.x; }
inline double Length(Vector v) { return std::sqrt(Dot(v, v)); }

inline Vector Mean(std::span<const Vector> vectors) {
  Vector sum;
  for (const Vector v : vectors) sum += v;
  return sum / static_cast<double>(vectors.size());
}

// An upright rectangle with its border. It starts empty.
struct Box {
  static constexpr double kFar = std::numeric_limits<double>::infinity();
  Vector low{kFar, kFar};
  Vector high{-kFar, -kFar};

  void Add(Vector point) { Add(Box{point, point}); }
  void Add(const Box& other) {
    low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y)};
    high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y)};
  }
  Box Widened(double margin) const {
    return {low - Vector{margin, margin}, high + Vector{margin, margin}};
  }
  bool Holds(Vector point) const { return Touches({point, point}); }
  bool Touches(const Box& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
           other.low.y <= high.y;
  }
};

inline Box BoxAround(std::span<const Vector> points) {
  Box box;
  for (const Vector point : points) box.Add(point);
  return box;
}

}  // namespace deme::gym
