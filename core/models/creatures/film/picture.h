#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/base/status.h"

namespace deme::film {

// 0xrrggbb.
using Colour = uint32_t;

Colour Mixed(Colour from, Colour to, double part);

// In pixels, with y down.
struct Spot {
  double x = 0;
  double y = 0;
};

using Polygon = std::vector<Spot>;

Polygon Box(double left, double top, double right, double bottom);

// A Cairo image to draw on, with smooth edges.
class Picture {
 public:
  Picture(int width, int height, Colour background);
  ~Picture();

  // As one shape, so that no seams show where the polygons touch.
  void Fill(const std::vector<Polygon>& polygons, Colour colour);
  // Through the spots, with round ends and corners.
  void Line(const std::vector<Spot>& spots, double width, Colour colour);
  // `at` is on the baseline, and `anchor` is the part of the text that lies to the left of it.
  void Write(const std::string& text, Spot at, double size, double anchor, Colour colour);

  int width() const { return width_; }
  int height() const { return height_; }
  // Row by row from the top, or why the drawing failed.
  absl::StatusOr<std::vector<Colour>> Pixels() const;

 private:
  struct Canvas;

  int width_;
  int height_;
  std::unique_ptr<Canvas> canvas_;
};

}  // namespace deme::film
