#pragma once

// Text in figures.

#include <string>
#include <vector>

#include "core/models/creatures/film/canvas.h"

namespace deme::film {

inline constexpr Colour kFaintInk = 0x4b5565;
inline constexpr Lettering kSmallPrint = {12, kFaintInk};

// A little more than its width here, since whoever opens an SVG may have another font.
double RoomFor(const std::string& text, const Lettering& lettering);

// Any bytes, as at most four lines that fit `width` and that a canvas takes.
std::vector<std::string> Wrapped(const std::string& text, const Lettering& lettering, double width);

// With two decimals, or with more where even the `largest` of a figure's scores is below 1.
std::string ScoreText(double score, double largest);

}  // namespace deme::film
