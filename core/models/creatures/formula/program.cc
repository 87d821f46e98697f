#include "core/models/creatures/formula/program.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numbers>

#include "core/math/elementary.h"
#include "core/math/exponential.h"

namespace deme::formula {
namespace {

constexpr double kNoNumber = std::numeric_limits<double>::quiet_NaN();

// A NaN carries this in its spare bits. It is only ever copied, since processors differ in what
// arithmetic makes of those.
struct Origin {
  uint64_t instruction : 22;
  uint64_t step : 28;
  uint64_t is_too_large : 1;
  uint64_t quiet_nan : 13 = 0xfff;
};
constexpr uint64_t kLastKnownStep = (1 << 28) - 1;

double NaturalLog(double x) {
  // This brings the smallest numbers into the range of `Logarithm`.
  if (x < std::numeric_limits<double>::min()) return Logarithm(x * 0x1p60) - Logarithm(0x1p60);
  return Logarithm(x);
}

double Raised(double base, double exponent) {
  if (base == 0) return exponent < 0 ? kNoNumber : exponent == 0;
  if (exponent != std::trunc(exponent) || std::abs(exponent) > 0x1p62) {
    return base < 0 ? kNoNumber : Exponential(exponent * NaturalLog(base));
  }
  double power = 1;
  for (auto bits = static_cast<uint64_t>(std::abs(exponent)); bits != 0; bits >>= 1) {
    if ((bits & 1) != 0) power *= base;
    base *= base;
  }
  return exponent < 0 ? 1 / power : power;
}

SineCosine OfRadians(double angle) {
  const double turns = angle / (2 * std::numbers::pi);
  return SineCosineOfTurns(turns - std::trunc(turns));
}

// Of numbers. `a` is the new value, and `b` the memory, of an operation that remembers.
inline double Apply(Operation operation, double a, double b, double c) {
  using enum Operation;
  switch (operation) {
    case kAdd:
    case kTotal:
      return a + b;
    case kSubtract:
      return a - b;
    case kMultiply:
      return a * b;
    case kDivide:
      return b == 0 ? kNoNumber : a / b;
    case kPower:
      return Raised(a, b);
    case kLess:
      return a < b;
    case kAtMost:
      return a <= b;
    case kEqual:
      return a == b;
    case kUnequal:
      return a != b;
    case kAnd:
      return a != 0 && b != 0;
    case kOr:
      return a != 0 || b != 0;
    case kIf:
      return a != 0 ? b : c;
    case kMin:
    case kLowest:
      return std::min(a, b);
    case kMax:
    case kHighest:
      return std::max(a, b);
    case kAbs:
      return std::abs(a);
    case kSqrt:
      return std::sqrt(a);
    case kExp:
      return Exponential(a);
    case kLog:
      return a > 0 ? NaturalLog(a) : kNoNumber;
    case kSin:
      return OfRadians(a).sine;
    case kCos:
      return OfRadians(a).cosine;
    case kPrevious:
      break;
  }
  return b;
}

// The result where an operand is no number. It is a number only if that operand has no say.
double PassOn(Operation operation, double a, double b, double c) {
  if (operation == Operation::kPrevious) return b;
  // The earliest fault of an episode is the one to tell.
  if (operation > Operation::kPrevious) return std::isnan(b) ? b : a;
  if (std::isnan(a)) return a;
  if (operation == Operation::kIf) return a != 0 ? b : c;
  if (operation == Operation::kAnd && a == 0) return 0;
  return operation == Operation::kOr && a != 0 ? 1 : b;
}

const char* CauseOf(Operation operation) {
  if (operation == Operation::kDivide) return "division by zero";
  if (operation == Operation::kSqrt) return "the square root of a negative number";
  if (operation == Operation::kLog) return "the logarithm of a number that is not positive";
  return "a negative power of 0, or a fractional one of a negative number,";
}

}  // namespace

Slot Program::AddInput() {
  first_values_.push_back(0);
  is_constant_.push_back(false);
  return static_cast<Slot>(first_values_.size()) - 1;
}

Slot Program::AddNumber(double number) {
  const Slot slot = AddInput();
  first_values_[slot] = number;
  is_constant_[slot] = true;
  return slot;
}

Slot Program::Add(Operation operation, std::span<const Slot> operands, int column) {
  const Slot a = operands.front();
  Slot b = operands[operands.size() > 1 ? 1 : 0];
  const Slot c = operands.back();
  if (operation >= Operation::kPrevious) {
    b = AddInput();
  } else if (is_constant_[a] && is_constant_[b] && is_constant_[c]) {
    const double result = Apply(operation, first_values_[a], first_values_[b], first_values_[c]);
    if (IsNumber(result)) return AddNumber(result);
  }
  instructions_.push_back(
      {operation, a, b, c, AddInput(), static_cast<int>(names_.size()) - 1, column});
  return instructions_.back().result;
}

void Program::Run(std::span<double> values) const {
  const double step = values[kStep];
  for (const Instruction& instruction : instructions_) {
    const Operation operation = instruction.operation;
    const bool remembers = operation >= Operation::kPrevious;
    const double a = values[instruction.a];
    // Only `previous` looks back at the start.
    if (remembers && step <= (operation == Operation::kPrevious ? 0 : 1)) {
      values[instruction.b] = operation == Operation::kTotal ? 0 : a;
    }
    const double b = values[instruction.b];
    const double c = values[instruction.c];
    double result = 0;
    if (std::isnan(a + b + c)) [[unlikely]] {
      result = PassOn(operation, a, b, c);
    } else if (result = Apply(operation, a, b, c); !IsNumber(result)) [[unlikely]] {
      result = std::bit_cast<double>(
          Origin{.instruction = static_cast<uint64_t>(&instruction - instructions_.data()),
                 .step = std::min(static_cast<uint64_t>(step), kLastKnownStep),
                 .is_too_large = !std::isnan(result)});
    }
    if (remembers) {
      if (operation == Operation::kTotal && step == 0) result = 0;
      values[instruction.b] = operation == Operation::kPrevious ? a : result;
    }
    values[instruction.result] = result;
  }
}

std::string Program::Explain(double no_number) const {
  const auto origin = std::bit_cast<Origin>(no_number);
  if (origin.instruction >= instructions_.size()) return "a formula gave no number";
  const Instruction& at = instructions_[origin.instruction];
  return names_[at.formula] + ": column " + std::to_string(at.column) + ": " +
         (origin.is_too_large ? "a result beyond 1e30" : CauseOf(at.operation)) +
         (origin.step == 0 ? " at the start" : " at step " + std::to_string(uint64_t{origin.step}));
}

}  // namespace deme::formula
