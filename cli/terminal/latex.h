#pragma once

// LaTeX that needs no package, under either of the usual font encodings.

#include <cstddef>
#include <string>
#include <vector>

namespace deme::cli {

// Prints as `text` reads. Letters beyond ASCII stay as they are, in UTF-8.
std::string LatexText(const std::string& text);

// A `tabular`. The first `text_columns` hold any text. The others hold what core/results/rounding.h
// writes: a number, an interval, or "-" for none.
std::string LatexTable(const std::vector<std::string>& header,
                       const std::vector<std::vector<std::string>>& rows, size_t text_columns);

}  // namespace deme::cli
