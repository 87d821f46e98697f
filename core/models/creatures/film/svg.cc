#include "core/models/creatures/film/svg.h"

#include <array>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace deme::film {
namespace {

double Hundredths(double value) { return std::round(value * 100) / 100; }

std::string PathThrough(const std::vector<Spot>& spots) {
  std::string path;
  for (const Spot spot : spots)
    absl::StrAppend(&path, path.empty() ? "M" : "L", Hundredths(spot.x), " ", Hundredths(spot.y));
  return path;
}

// XML has no place for the last two characters.
std::string XmlText(const std::string& text) {
  return absl::StrReplaceAll(
      text,
      {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\uFFFE", "\uFFFD"}, {"\uFFFF", "\uFFFD"}});
}

class SvgCanvas final : public Canvas {
 public:
  explicit SvgCanvas(std::string& svg) : svg_(svg) {}

  void Shape(const std::vector<Polygon>& polygons, Colour fill, Pen outline) override {
    std::string path;
    for (const Polygon& polygon : polygons) absl::StrAppend(&path, PathThrough(polygon), "Z");
    AddPath(path, absl::StrFormat("#%06x", fill), outline);
  }

  void Line(const std::vector<Spot>& spots, Pen pen) override {
    AddPath(PathThrough(spots), "none", pen);
  }

  void Write(const std::string& text, Spot at, const Lettering& lettering) override {
    constexpr std::array kAnchors = {"start", "middle", "end"};
    absl::StrAppendFormat(
        &svg_, "<text x='%g' y='%g' font-size='%g' fill='#%06x' text-anchor='%s'%s>%s</text>\n",
        Hundredths(at.x), Hundredths(at.y), lettering.size, lettering.colour,
        kAnchors[static_cast<int>(lettering.anchor)],
        lettering.is_bold ? " font-weight='bold'" : "", XmlText(text));
  }

  void Within(const Area& area, const std::function<void()>& draw) override {
    // Named by its shape, so that several figures can share a page.
    const std::string name =
        absl::StrFormat("area-%.0f-%.0f-%.0f-%.0f", area.left, area.top, area.width, area.height);
    absl::StrAppend(&svg_, "<clipPath id='", name, "'><path d='", PathThrough(area.Corners()),
                    "Z'/></clipPath>\n<g clip-path='url(#", name, ")'>\n");
    draw();
    svg_ += "</g>\n";
  }

 private:
  void AddPath(const std::string& path, const std::string& fill, Pen pen) {
    if (path.empty()) return;
    absl::StrAppend(&svg_, "<path d='", path, "' fill='", fill, "'");
    if (pen.width > 0)
      absl::StrAppendFormat(&svg_, " stroke='#%06x' stroke-width='%.3g'", pen.colour, pen.width);
    svg_ += "/>\n";
  }

  std::string& svg_;
};

}  // namespace

std::string Svg(const Figure& figure, int width) {
  std::string svg = absl::StrFormat(
      "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%g' viewBox='0 0 %g %g' "
      "font-family='%s, Helvetica, Arial, sans-serif' stroke-linecap='round' "
      "stroke-linejoin='round'>\n",
      width, Hundredths(width * figure.height / figure.width), figure.width, figure.height, kFont);
  SvgCanvas canvas(svg);
  canvas.Fill({Box(0, 0, figure.width, figure.height)}, kWhite);
  figure.draw(canvas);
  return svg + "</svg>\n";
}

}  // namespace deme::film
