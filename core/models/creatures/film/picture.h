#pragma once

// Drawing with Cairo.

#include <functional>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/models/creatures/film/canvas.h"

namespace deme::film {

// Row by row from the top. A unit of the figure is `zoom` pixels, and there are as many of those as
// cover it.
absl::StatusOr<std::vector<Colour>> Pixels(const Figure& figure, double zoom = 1);
int PixelsOver(double length, double zoom);

// The bytes of a file that is `width` pixels wide. In a PDF, 96 of them are an inch.
absl::StatusOr<std::string> Png(const Figure& figure, int width);
absl::StatusOr<std::string> Pdf(const Figure& figure, int width);

double TextWidth(const std::string& text, const Lettering& lettering);

}  // namespace deme::film
