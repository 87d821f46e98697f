#include "core/models/creatures/film/picture.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace deme::film {
namespace {

constexpr int kLinesPerRow = 4;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Span {
  double low = kInfinity;
  double high = -kInfinity;

  void Include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  // The first pixel that it touches out of `size`, and the one after its last.
  int first(int size) const { return static_cast<int>(std::clamp<double>(low, 0, size)); }
  int end(int size) const { return static_cast<int>(std::clamp<double>(std::ceil(high), 0, size)); }
};

Span Crossing(const Polygon& polygon, double y) {
  Span span;
  Spot from = polygon.back();
  for (const Spot to : polygon) {
    if ((from.y <= y) != (to.y <= y)) {
      span.Include(std::lerp(from.x, to.x, (y - from.y) / (to.y - from.y)));
    }
    from = to;
  }
  return span;
}

// Each is a line through points of a grid 4 wide and 8 high, written as pairs of digits.
constexpr std::string_view kDigits[] = {
    "103041473818070110",         "122028",   "0110304143070848",
    "01103041433414344547381807", "38300646", "4000043445473808",
    "3010010718384745341405",     "004018",   "14030110304143341405071838474534",
    "1838474130100103143443"};
constexpr double kGridHeight = 8;
constexpr double kDigitAdvance = 6.2;
constexpr double kPointAdvance = 3;

std::string_view GlyphOf(char character) {
  if (character == '.') return "08";
  return character == '-' ? "1444" : kDigits[character - '0'];
}

// An octagon, which rounds a stroke's end.
Polygon Dot(Spot at, double width) {
  const double far = width / 2;
  const double near = width / 5;
  return {{at.x - near, at.y - far}, {at.x + near, at.y - far}, {at.x + far, at.y - near},
          {at.x + far, at.y + near}, {at.x + near, at.y + far}, {at.x - near, at.y + far},
          {at.x - far, at.y + near}, {at.x - far, at.y - near}};
}

double AdvanceOf(char character) { return character == '.' ? kPointAdvance : kDigitAdvance; }

}  // namespace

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

Polygon Stroke(Spot from, Spot to, double width) {
  const double scale = width / 2 / std::max(std::hypot(to.x - from.x, to.y - from.y), 1e-9);
  const double x = (to.x - from.x) * scale;
  const double y = (to.y - from.y) * scale;
  return {{from.x - y, from.y + x},
          {from.x + y, from.y - x},
          {to.x + y, to.y - x},
          {to.x - y, to.y + x}};
}

std::vector<Polygon> Numerals(std::string_view text, Spot at, double height) {
  const double unit = height / kGridHeight;
  std::vector<Polygon> strokes;
  for (const char character : text) {
    const std::string_view glyph = GlyphOf(character);
    const auto spot = [&](size_t i) {
      return Spot{at.x + (glyph[i] - '0') * unit, at.y + (glyph[i + 1] - '0') * unit};
    };
    for (size_t i = 0; i < glyph.size(); i += 2) {
      strokes.push_back(Dot(spot(i), unit));
      if (i > 0) strokes.push_back(Stroke(spot(i - 2), spot(i), unit));
    }
    at.x += AdvanceOf(character) * unit;
  }
  return strokes;
}

double NumeralsWidth(std::string_view text, double height) {
  double width = -2;
  for (const char character : text) width += AdvanceOf(character);
  return width * height / kGridHeight;
}

Picture::Picture(int width, int height, Colour background)
    : width_(width),
      height_(height),
      pixels_(static_cast<size_t>(width) * height, background),
      cover_(width) {}

void Picture::Fill(const std::vector<Polygon>& polygons, Colour colour) {
  Span rows;
  std::vector<const Polygon*> in_sight;
  for (const Polygon& polygon : polygons) {
    Span columns;
    for (const Spot spot : polygon) columns.Include(spot.x);
    if (columns.high <= 0 || columns.low >= width_) continue;
    for (const Spot spot : polygon) rows.Include(spot.y);
    in_sight.push_back(&polygon);
  }

  for (int y = rows.first(height_); y < rows.end(height_); ++y) {
    Span touched;
    for (const Polygon* polygon : in_sight) {
      for (int line = 0; line < kLinesPerRow; ++line) {
        const Span span = Crossing(*polygon, y + (line + 0.5) / kLinesPerRow);
        if (span.low >= span.high) continue;
        touched.Include(span.low);
        touched.Include(span.high);
        for (int x = span.first(width_), end = span.end(width_); x < end; ++x) {
          cover_[x] += std::min<double>(span.high, x + 1) - std::max<double>(span.low, x);
        }
      }
    }
    for (int x = touched.first(width_), end = touched.end(width_); x < end; ++x) {
      Colour& pixel = pixels_[static_cast<size_t>(y) * width_ + x];
      pixel = cover_[x] >= kLinesPerRow ? colour : Mixed(pixel, colour, cover_[x] / kLinesPerRow);
      cover_[x] = 0;
    }
  }
}

}  // namespace deme::film
