#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/base/status.h"
#include "core/experiment/formats/node.h"

namespace deme::input {

// A number exactly as it was written: `digits` times ten to the `exponent`.
struct Decimal {
  bool negative = false;
  // Without zeros at either end, so empty for zero.
  std::string digits;
  int exponent = 0;

  // Takes such as `-1.5`, `1e4`, `10_000` and `010`, which is ten.
  static std::optional<Decimal> Parse(const std::string& text);

  bool is_zero() const { return digits.empty(); }
  bool is_whole() const { return exponent >= 0; }

  // The nearest value; none if it is too large.
  std::optional<double> ToDouble() const;
  std::optional<float> ToFloat() const;
  // Of the magnitude; none if it is too large or not whole.
  std::optional<uint64_t> ToWhole() const;
  // A JSON number.
  std::string Text() const;
};

// The shortest `Decimal::Text` that reads back as `number`.
std::string PlainText(double number);

// `key` stands in messages.
absl::StatusOr<Decimal> ReadDecimal(const Node& node, const std::string& key);
absl::StatusOr<uint64_t> ReadWhole(const Node& node, const std::string& key, uint64_t min,
                                   uint64_t max);

// Evenly spaced numbers, free of rounding: 0.1 to 0.3 in steps of 0.1 ends with the double 0.3.
class DecimalRange {
 public:
  // Includes `to` if a step meets it. An error's message is only the cause.
  static absl::StatusOr<DecimalRange> Create(const Decimal& from, const Decimal& to,
                                             const Decimal& step);

  int64_t size() const { return size_; }
  // Text that `Decimal::Parse` takes.
  std::string At(int64_t index) const;

 private:
  int64_t first_ = 0;
  int64_t step_ = 0;
  int64_t size_ = 0;
  int exponent_ = 0;
};

}  // namespace deme::input
