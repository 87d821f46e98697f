#pragma once

#include <string>

#include "core/models/creatures/film/canvas.h"

namespace deme::film {

// An SVG file that is `width` pixels wide. Its text can be searched and edited, whereas Cairo would
// write outlines.
std::string Svg(const Figure& figure, int width);

}  // namespace deme::film
