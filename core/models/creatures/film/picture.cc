#include "core/models/creatures/film/picture.h"

#include <cairo/cairo.h>

#include <cmath>

namespace deme::film {
namespace {

// Fontconfig gives another of the system's fonts where this one is missing.
constexpr char kFont[] = "DejaVu Sans";

void SetColour(cairo_t* cairo, Colour colour) {
  const auto channel = [colour](int shift) { return (colour >> shift & 0xff) / 255.0; };
  cairo_set_source_rgb(cairo, channel(16), channel(8), channel(0));
}

void Trace(cairo_t* cairo, const std::vector<Spot>& spots) {
  cairo_new_sub_path(cairo);
  for (const Spot spot : spots) cairo_line_to(cairo, spot.x, spot.y);
}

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

struct Picture::Canvas {
  std::vector<Colour> pixels;
  std::unique_ptr<cairo_t, decltype(&cairo_destroy)> cairo{nullptr, cairo_destroy};
};

Picture::Picture(int width, int height, Colour background)
    : width_(width), height_(height), canvas_(std::make_unique<Canvas>()) {
  canvas_->pixels.assign(static_cast<size_t>(width) * height, background);
  cairo_surface_t* surface = cairo_image_surface_create_for_data(
      reinterpret_cast<unsigned char*>(canvas_->pixels.data()), CAIRO_FORMAT_RGB24, width, height,
      width * static_cast<int>(sizeof(Colour)));
  cairo_t* cairo = cairo_create(surface);
  canvas_->cairo.reset(cairo);
  cairo_surface_destroy(surface);

  cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
  cairo_select_font_face(cairo, kFont, CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
}

Picture::~Picture() = default;

void Picture::Fill(const std::vector<Polygon>& polygons, Colour colour) {
  cairo_t* cairo = canvas_->cairo.get();
  for (const Polygon& polygon : polygons) Trace(cairo, polygon);
  SetColour(cairo, colour);
  cairo_fill(cairo);
}

void Picture::Line(const std::vector<Spot>& spots, double width, Colour colour) {
  cairo_t* cairo = canvas_->cairo.get();
  Trace(cairo, spots);
  SetColour(cairo, colour);
  cairo_set_line_width(cairo, width);
  cairo_stroke(cairo);
}

void Picture::Write(const std::string& text, Spot at, double size, double anchor, Colour colour) {
  cairo_t* cairo = canvas_->cairo.get();
  cairo_set_font_size(cairo, size);
  cairo_text_extents_t extents;
  cairo_text_extents(cairo, text.c_str(), &extents);
  cairo_move_to(cairo, at.x - anchor * extents.x_advance, at.y);
  // Filled outlines glide between pixels, and take no coloured fringes from the desktop's settings.
  cairo_text_path(cairo, text.c_str());
  SetColour(cairo, colour);
  cairo_fill(cairo);
}

absl::StatusOr<std::vector<Colour>> Picture::Pixels() const {
  cairo_t* cairo = canvas_->cairo.get();
  if (const cairo_status_t status = cairo_status(cairo); status != CAIRO_STATUS_SUCCESS) {
    return absl::InternalError(absl::StrCat("could not draw: ", cairo_status_to_string(status)));
  }
  cairo_surface_flush(cairo_get_target(cairo));
  std::vector<Colour> pixels = canvas_->pixels;
  for (Colour& pixel : pixels) pixel &= 0xffffff;
  return pixels;
}

}  // namespace deme::film
