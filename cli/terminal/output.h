#pragma once

#include <string>
#include <vector>

#include "core/base/log.h"

namespace deme::cli {

enum class Stream { kOut, kError };
enum class Style { kBold, kDim, kRed, kGreen, kYellow };

bool IsTerminal(Stream stream);

// `text` in `style` if `stream` is a terminal and NO_COLOR is unset; otherwise as it is.
std::string Styled(const std::string& text, Style style, Stream stream = Stream::kOut);

// As `Harmless`, but line breaks stay.
std::string HarmlessLines(const std::string& text);

// Columns line up under a header, bold if `styled`, numbers to the right. Cells are made harmless.
std::string TableText(const std::vector<std::string>& header,
                      const std::vector<std::vector<std::string>>& rows, bool styled = true);

// A result, on standard output, as it is. A final line break is added if it lacks one.
void Print(const std::string& text);
// Whether `Print` has failed, other than through a reader that had seen enough.
bool OutputWasLost();
// Whether it has failed in either way, so that there is no use in printing more.
bool OutputHasEnded();
// A line for people, on standard error, made harmless.
void Note(const std::string& text);

}  // namespace deme::cli
