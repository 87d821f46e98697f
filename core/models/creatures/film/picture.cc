#include "core/models/creatures/film/picture.h"

#include <cairo/cairo-pdf.h>
#include <cairo/cairo.h>

#include <cmath>
#include <memory>

#include "core/base/refusal.h"

namespace deme::film {
namespace {

constexpr double kPointsInPixel = 72.0 / 96;
// Cairo's limit on a side, and 400 MB.
constexpr int kMostPixelsOnSide = 32767;
constexpr int64_t kMostPixels = 100'000'000;

using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

absl::Status StatusOf(cairo_status_t status) {
  if (status == CAIRO_STATUS_SUCCESS) return absl::OkStatus();
  return absl::InternalError(absl::StrCat("could not draw: ", cairo_status_to_string(status)));
}

class CairoCanvas final : public Canvas {
 public:
  CairoCanvas(const Surface& surface, double zoom) : cairo_(cairo_create(surface.get())) {
    cairo_scale(cairo_, zoom, zoom);
    cairo_set_line_cap(cairo_, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cairo_, CAIRO_LINE_JOIN_ROUND);
    // A text is then as wide at any zoom, and whatever the desktop's settings.
    cairo_font_options_t* options = cairo_font_options_create();
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_set_font_options(cairo_, options);
    cairo_font_options_destroy(options);
  }
  CairoCanvas(const CairoCanvas&) = delete;
  CairoCanvas& operator=(const CairoCanvas&) = delete;
  ~CairoCanvas() override { cairo_destroy(cairo_); }

  absl::Status Draw(const Figure& figure) {
    SetColour(kWhite);
    cairo_paint(cairo_);
    figure.draw(*this);
    return StatusOf(cairo_status(cairo_));
  }

  void Shape(const std::vector<Polygon>& polygons, Colour fill, Pen outline) override {
    for (const Polygon& polygon : polygons) {
      Trace(polygon);
      cairo_close_path(cairo_);
    }
    SetColour(fill);
    cairo_fill_preserve(cairo_);
    Stroke(outline);
  }

  void Line(const std::vector<Spot>& spots, Pen pen) override {
    Trace(spots);
    Stroke(pen);
  }

  void Write(const std::string& text, Spot at, const Lettering& lettering) override {
    const double share = static_cast<int>(lettering.anchor) / 2.0;
    cairo_move_to(cairo_, at.x - share * Measure(text, lettering), at.y);
    SetColour(lettering.colour);
    // Filled outlines glide between pixels, and take no coloured fringes. A PDF keeps the letters.
    const bool is_pdf = cairo_surface_get_type(cairo_get_target(cairo_)) == CAIRO_SURFACE_TYPE_PDF;
    (is_pdf ? cairo_show_text : cairo_text_path)(cairo_, text.c_str());
    cairo_fill(cairo_);
  }

  void Within(const Area& area, const std::function<void()>& draw) override {
    cairo_save(cairo_);
    cairo_rectangle(cairo_, area.left, area.top, area.width, area.height);
    cairo_clip(cairo_);
    draw();
    cairo_restore(cairo_);
  }

  // Also chooses the font.
  double Measure(const std::string& text, const Lettering& lettering) {
    cairo_select_font_face(cairo_, kFont, CAIRO_FONT_SLANT_NORMAL,
                           lettering.is_bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cairo_, lettering.size);
    cairo_text_extents_t extents;
    cairo_text_extents(cairo_, text.c_str(), &extents);
    return extents.x_advance;
  }

 private:
  void SetColour(Colour colour) {
    const auto channel = [colour](int shift) { return (colour >> shift & 0xff) / 255.0; };
    cairo_set_source_rgb(cairo_, channel(16), channel(8), channel(0));
  }

  void Trace(const std::vector<Spot>& spots) {
    cairo_new_sub_path(cairo_);
    for (const Spot spot : spots) cairo_line_to(cairo_, spot.x, spot.y);
  }

  void Stroke(Pen pen) {
    SetColour(pen.colour);
    cairo_set_line_width(cairo_, pen.width);
    (pen.width > 0 ? cairo_stroke : cairo_new_path)(cairo_);
  }

  cairo_t* cairo_;
};

Surface NewImage(int width, int height) {
  return {cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height), cairo_surface_destroy};
}

absl::StatusOr<Surface> ImageOf(const Figure& figure, double zoom) {
  const int width = PixelsOver(figure.width, zoom);
  const int height = PixelsOver(figure.height, zoom);
  if (height > kMostPixelsOnSide || int64_t{width} * height > kMostPixels) {
    return Refusal("a picture of ", width, " by ", height,
                   " pixels is too large; make it less wide, or write SVG or PDF");
  }
  Surface image = NewImage(width, height);
  DEME_RETURN_IF_ERROR(CairoCanvas(image, zoom).Draw(figure));
  cairo_surface_flush(image.get());
  return image;
}

cairo_status_t AppendBytes(void* text, const unsigned char* bytes, unsigned int count) {
  static_cast<std::string*>(text)->append(bytes, bytes + count);
  return CAIRO_STATUS_SUCCESS;
}

}  // namespace

int PixelsOver(double length, double zoom) {
  // The product may be a rounding error above the whole number that was meant.
  return static_cast<int>(std::ceil(length * zoom - 1e-6));
}

absl::StatusOr<std::vector<Colour>> Pixels(const Figure& figure, double zoom) {
  DEME_ASSIGN_OR_RETURN(const Surface image, ImageOf(figure, zoom));
  const auto* first = reinterpret_cast<const Colour*>(cairo_image_surface_get_data(image.get()));
  std::vector<Colour> pixels(
      first, first + int64_t{PixelsOver(figure.width, zoom)} * PixelsOver(figure.height, zoom));
  for (Colour& pixel : pixels) pixel &= kWhite;
  return pixels;
}

absl::StatusOr<std::string> Png(const Figure& figure, int width) {
  DEME_ASSIGN_OR_RETURN(const Surface image, ImageOf(figure, width / figure.width));
  std::string bytes;
  DEME_RETURN_IF_ERROR(
      StatusOf(cairo_surface_write_to_png_stream(image.get(), AppendBytes, &bytes)));
  return bytes;
}

absl::StatusOr<std::string> Pdf(const Figure& figure, int width) {
  const double zoom = kPointsInPixel * width / figure.width;
  std::string bytes;
  const Surface page(cairo_pdf_surface_create_for_stream(AppendBytes, &bytes, zoom * figure.width,
                                                         zoom * figure.height),
                     cairo_surface_destroy);
  // Without a date, the same figure gives the same bytes.
  cairo_pdf_surface_set_metadata(page.get(), CAIRO_PDF_METADATA_CREATE_DATE, "");
  DEME_RETURN_IF_ERROR(CairoCanvas(page, zoom).Draw(figure));
  cairo_surface_finish(page.get());
  DEME_RETURN_IF_ERROR(StatusOf(cairo_surface_status(page.get())));
  return bytes;
}

double TextWidth(const std::string& text, const Lettering& lettering) {
  return CairoCanvas(NewImage(1, 1), 1).Measure(text, lettering);
}

}  // namespace deme::film
