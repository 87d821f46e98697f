#include "core/results/table.h"

#include <charconv>
#include <cmath>

#include "core/base/number_text.h"

namespace deme::results {

Cell CellOf(const std::string& text) {
  if (text.empty()) return {};
  const char* end = text.data() + text.size();
  int64_t integer = 0;
  std::from_chars(text.data(), end, integer);
  if (std::to_string(integer) == text) return integer;
  double number = 0;
  std::from_chars(text.data(), end, number);
  if (std::isfinite(number) && NumberText(number) == text) return number;
  return text;
}

}  // namespace deme::results
