#include "coordinator/scheduling/printable_line.h"

#include "coordinator/scheduling/limits.h"
#include "core/base/unicode.h"

namespace deme {

std::string PrintableLine(std::string_view text) {
  const auto is_shown = [](char32_t c) {
    const bool breaks_or_turns = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return (c >= ' ' && c <= '~') || (c >= 0xa0 && !breaks_or_turns);
  };
  std::string line;
  for (text = text.substr(0, limits::kReasonBytes); !text.empty();) {
    const std::string_view rest = text;
    const bool shown = is_shown(TakeCodePoint(text).value_or(0));
    line += shown ? rest.substr(0, rest.size() - text.size()) : "?";
  }
  return line;
}

}  // namespace deme
