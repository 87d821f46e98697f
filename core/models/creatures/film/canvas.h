#pragma once

// What is drawn on, whichever format it ends in.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace deme::film {

// 0xrrggbb.
using Colour = uint32_t;

inline constexpr Colour kWhite = 0xffffff;

Colour Mixed(Colour from, Colour to, double part);

// With y down.
struct Spot {
  double x = 0;
  double y = 0;
};

using Polygon = std::vector<Spot>;

Polygon Box(double left, double top, double right, double bottom);

struct Area {
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;

  double right() const { return left + width; }
  double bottom() const { return top + height; }
  Polygon Corners() const { return Box(left, top, right(), bottom()); }
};

// Its lines have round ends and corners.
struct Pen {
  double width = 0;
  Colour colour = 0;
};

struct Lettering {
  // The part of a text that lies to the left of its place.
  enum class Anchor : uint8_t { kStart, kMiddle, kEnd };

  double size = 0;
  Colour colour = 0;
  Anchor anchor = Anchor::kStart;
  bool is_bold = false;
};

// The dashboard's. Where it is missing, the system gives another.
inline constexpr char kFont[] = "Inter";

class Canvas {
 public:
  virtual ~Canvas() = default;

  // As one shape, so that no seams show where the polygons touch.
  virtual void Shape(const std::vector<Polygon>& polygons, Colour fill, Pen outline) = 0;
  virtual void Line(const std::vector<Spot>& spots, Pen pen) = 0;
  // `at` is on the baseline. The text is UTF-8 without control characters.
  virtual void Write(const std::string& text, Spot at, const Lettering& lettering) = 0;
  // What `draw` puts outside the area does not show.
  virtual void Within(const Area& area, const std::function<void()>& draw) = 0;

  void Fill(const std::vector<Polygon>& polygons, Colour colour) { Shape(polygons, colour, {}); }
  // An area with round corners.
  void Tile(const Area& area, double radius, Colour colour);
};

// A drawing on white. Its units are those of a screen, 96 to the inch.
struct Figure {
  double width = 0;
  double height = 0;
  std::function<void(Canvas&)> draw;
};

}  // namespace deme::film
