#include "core/experiment/formats/decimal.h"

#include <algorithm>
#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "core/base/number_text.h"
#include "core/base/refusal.h"

namespace deme::input {
namespace {

constexpr size_t kMaxNumberBytes = 400;
constexpr int kMaxExponent = 100'000;
constexpr int kRangeDigits = 18;

bool ConsumeSign(absl::string_view& text) {
  if (absl::ConsumePrefix(&text, "-") || absl::ConsumePrefix(&text, "\u2212")) return true;
  absl::ConsumePrefix(&text, "+");
  return false;
}

std::string ConsumeDigits(absl::string_view& text) {
  std::string digits;
  while (!text.empty()) {
    if (absl::ascii_isdigit(text[0])) {
      digits += text[0];
    } else if (text[0] != '_' || digits.empty() || text.size() < 2 ||
               !absl::ascii_isdigit(text[1])) {
      break;
    }
    text.remove_prefix(1);
  }
  return digits;
}

template <typename Number>
std::optional<Number> Nearest(const Decimal& decimal) {
  const std::string text = absl::StrCat("0", decimal.digits, "e", decimal.exponent);
  Number value = 0;
  const bool fits =
      std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc();
  const bool is_tiny = std::ssize(decimal.digits) + decimal.exponent < 0;
  if (!fits && !is_tiny) return std::nullopt;
  return decimal.negative ? -value : value;
}

// In units of ten to the `exponent`.
std::optional<int64_t> Scaled(Decimal decimal, int exponent) {
  if (decimal.is_zero()) return 0;
  decimal.exponent -= exponent;
  if (std::ssize(decimal.digits) + decimal.exponent > kRangeDigits) return std::nullopt;
  return static_cast<int64_t>(*decimal.ToWhole()) * (decimal.negative ? -1 : 1);
}

}  // namespace

std::optional<Decimal> Decimal::Parse(const std::string& text) {
  absl::string_view rest = absl::StripAsciiWhitespace(text);
  if (rest.size() > kMaxNumberBytes) return std::nullopt;
  Decimal number;
  number.negative = ConsumeSign(rest);
  number.digits = ConsumeDigits(rest);
  if (absl::ConsumePrefix(&rest, ".")) {
    const std::string fraction = ConsumeDigits(rest);
    number.digits += fraction;
    number.exponent = -static_cast<int>(fraction.size());
  }
  if (number.digits.empty()) return std::nullopt;
  if (absl::ConsumePrefix(&rest, "e") || absl::ConsumePrefix(&rest, "E")) {
    const bool negative = ConsumeSign(rest);
    const std::string digits = ConsumeDigits(rest);
    if (digits.empty()) return std::nullopt;
    int power = 0;
    for (const char digit : digits) power = std::min(power * 10 + (digit - '0'), kMaxExponent);
    number.exponent += negative ? -power : power;
  }
  if (!rest.empty()) return std::nullopt;
  number.digits.erase(0, number.digits.find_first_not_of('0'));
  for (; number.digits.ends_with('0'); ++number.exponent) number.digits.pop_back();
  if (number.is_zero()) number.exponent = 0;
  return number;
}

std::optional<double> Decimal::ToDouble() const { return Nearest<double>(*this); }
std::optional<float> Decimal::ToFloat() const { return Nearest<float>(*this); }

std::optional<uint64_t> Decimal::ToWhole() const {
  if (!is_whole() || exponent > 20) return std::nullopt;
  const std::string text = "0" + digits + std::string(exponent, '0');
  uint64_t value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc()) {
    return std::nullopt;
  }
  return value;
}

std::string Decimal::Text() const {
  if (is_zero()) return "0";
  const std::string sign = negative ? "-" : "";
  if (std::abs(exponent) > kRangeDigits) return absl::StrCat(sign, digits, "e", exponent);
  if (is_whole()) return sign + digits + std::string(exponent, '0');
  std::string text = digits;
  const size_t places = -exponent;
  if (text.size() <= places) text.insert(0, places + 1 - text.size(), '0');
  return sign + text.insert(text.size() - places, ".");
}

absl::StatusOr<Decimal> ReadDecimal(const Node& node, const std::string& key) {
  if (std::optional<Decimal> number = Decimal::Parse(node.text)) return *std::move(number);
  std::string cause = "expected a number, but found " + node.Describe();
  if (absl::StrContains(node.text, ',')) cause += "; write 1.5 or 1500, without a comma";
  return node.place.Error(key, cause);
}

absl::StatusOr<uint64_t> ReadWhole(const Node& node, const std::string& key, uint64_t min,
                                   uint64_t max) {
  DEME_ASSIGN_OR_RETURN(const Decimal number, ReadDecimal(node, key));
  const std::optional<uint64_t> whole = number.ToWhole();
  if (whole && (!number.negative || *whole == 0) && *whole >= min && *whole <= max) return *whole;
  const std::string wanted =
      min == max ? absl::StrCat(min) : absl::StrCat("a whole number from ", min, " to ", max);
  return node.place.Error(key, absl::StrCat("must be ", wanted, ", but is ", node.Describe()));
}

absl::StatusOr<DecimalRange> DecimalRange::Create(const Decimal& from, const Decimal& to,
                                                  const Decimal& step) {
  if (step.is_zero()) return Refusal("the step must not be zero");
  DecimalRange range;
  range.exponent_ = step.exponent;
  for (const Decimal* end : {&from, &to}) {
    if (!end->is_zero()) range.exponent_ = std::min(range.exponent_, end->exponent);
  }
  const std::optional<int64_t> first = Scaled(from, range.exponent_);
  const std::optional<int64_t> last = Scaled(to, range.exponent_);
  const std::optional<int64_t> stride = Scaled(step, range.exponent_);
  if (!first || !last || !stride) {
    return Refusal("the values of a range may have at most ", kRangeDigits, " digits");
  }
  if (*first != *last && (*last < *first) != step.negative) {
    return Refusal("steps of ", step.Text(), " never lead from ", from.Text(), " to ", to.Text());
  }
  range.first_ = *first;
  range.step_ = *stride;
  range.size_ = (*last - *first) / *stride + 1;
  return range;
}

std::string DecimalRange::At(int64_t index) const {
  return Decimal::Parse(absl::StrCat(first_ + index * step_, "e", exponent_))->Text();
}

std::string PlainText(double number) {
  const std::optional<Decimal> decimal = Decimal::Parse(NumberText(number));
  return decimal ? decimal->Text() : "nan";
}

}  // namespace deme::input
