#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace deme::film {

// 0xrrggbb.
using Colour = uint32_t;

Colour Mixed(Colour from, Colour to, double part);

// In pixels, with y down.
struct Spot {
  double x = 0;
  double y = 0;
};

// Convex.
using Polygon = std::vector<Spot>;

Polygon Box(double left, double top, double right, double bottom);
Polygon Stroke(Spot from, Spot to, double width);

// Digits, points and minus signs, with their top left corner at `at`.
std::vector<Polygon> Numerals(std::string_view text, Spot at, double height);
double NumeralsWidth(std::string_view text, double height);

// Pixels, row by row from the top.
class Picture {
 public:
  Picture(int width, int height, Colour background);

  // With smooth edges, and without seams where the polygons touch.
  void Fill(const std::vector<Polygon>& polygons, Colour colour);

  int width() const { return width_; }
  int height() const { return height_; }
  const std::vector<Colour>& pixels() const { return pixels_; }

 private:
  int width_;
  int height_;
  std::vector<Colour> pixels_;
  // Of the row that is being filled; all zero between rows.
  std::vector<float> cover_;
};

}  // namespace deme::film
