#include "core/models/creatures/film/canvas.h"

#include <cmath>

namespace deme::film {

Colour Mixed(Colour from, Colour to, double part) {
  Colour mixed = 0;
  for (const int shift : {0, 8, 16}) {
    const double channel = (from >> shift & 0xff) * (1 - part) + (to >> shift & 0xff) * part;
    mixed |= static_cast<Colour>(std::lrint(channel)) << shift;
  }
  return mixed;
}

Polygon Box(double left, double top, double right, double bottom) {
  return {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
}

void Canvas::Tile(const Area& area, double radius, Colour colour) {
  Shape({Box(area.left + radius, area.top + radius, area.right() - radius, area.bottom() - radius)},
        colour, {2 * radius, colour});
}

}  // namespace deme::film
