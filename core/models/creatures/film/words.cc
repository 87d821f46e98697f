#include "core/models/creatures/film/words.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "core/base/log.h"
#include "core/base/unicode.h"
#include "core/models/creatures/film/picture.h"

namespace deme::film {
namespace {

constexpr size_t kMostLines = 4;

// In bytes, and at least one character. It ends between words if it can.
size_t FirstLineOf(const std::string& text, const Lettering& lettering, double width) {
  if (RoomFor(text, lettering) <= width) return text.size();
  size_t fitting = 0;
  for (std::string_view rest = text; !rest.empty(); fitting = text.size() - rest.size()) {
    TakeCodePoint(rest);
    if (fitting > 0 && RoomFor(text.substr(0, text.size() - rest.size()), lettering) > width) break;
  }
  for (const char* marks : {" ,", "=/_-"}) {
    if (const size_t mark = text.find_last_of(marks, fitting - 1); mark != std::string::npos)
      return mark + 1;
  }
  return fitting;
}

}  // namespace

double RoomFor(const std::string& text, const Lettering& lettering) {
  return 1.03 * TextWidth(text, lettering);
}

std::vector<std::string> Wrapped(const std::string& text, const Lettering& lettering,
                                 double width) {
  std::vector<std::string> lines;
  for (std::string rest = Composed(Harmless(text)); !rest.empty();) {
    const size_t length = FirstLineOf(rest, lettering, width);
    if (length < rest.size() && lines.size() + 1 == kMostLines) {
      lines.push_back(rest.substr(0, FirstLineOf(rest, lettering, width - lettering.size)) + "…");
      break;
    }
    lines.emplace_back(absl::StripAsciiWhitespace(rest.substr(0, length)));
    rest.erase(0, length);
  }
  return lines;
}

std::string ScoreText(double score, double largest) {
  const double places = largest > 0 ? std::clamp(2 - std::floor(std::log10(largest)), 2.0, 6.0) : 2;
  // No "-0.00".
  if (std::abs(score) < 0.5 * std::pow(10, -places)) score = 0;
  if (std::abs(score) >= 1e6) return absl::StrFormat("%.3g", score);
  return absl::StrFormat("%.*f", static_cast<int>(places), score);
}

}  // namespace deme::film
