#include "core/base/number_text.h"

#include <array>
#include <charconv>
#include <cmath>

namespace deme {
namespace {

template <typename Number>
std::string Shortest(Number value) {
  if (std::isnan(value)) return "";
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

}  // namespace

std::string NumberText(double value) { return Shortest(value); }
std::string NumberText(float value) { return Shortest(value); }

double AsWritten(float value) {
  const std::string text = Shortest(value);
  double widened = value;
  std::from_chars(text.data(), text.data() + text.size(), widened);
  return widened;
}

}  // namespace deme
