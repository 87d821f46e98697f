#pragma once

// Formulas in the form in which they are computed: a list of operations on an array of values.

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace deme::formula {

// An index into the values.
using Slot = int;

// A result beyond this counts as no number, so that the sum of an episode's fits a 32-bit float.
inline constexpr double kLargest = 1e30;
inline bool IsNumber(double value) { return std::abs(value) <= kLargest; }

enum class Operation : uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kPower,
  kLess,
  kAtMost,
  kEqual,
  kUnequal,
  kAnd,
  kOr,
  kIf,
  kMin,
  kMax,
  kAbs,
  kSqrt,
  kExp,
  kLog,
  kSin,
  kCos,
  // These remember earlier steps.
  kPrevious,
  kTotal,
  kHighest,
  kLowest,
};

// Any number of formulas, which share their inputs. Once they are added it is constant, and each of
// its users has values of their own. All of it needs the standard float mode.
class Program {
 public:
  // The user sets these before each `Run`, and they must be numbers.
  static constexpr Slot kStep = 0;
  Slot AddInput();

  Slot AddNumber(double number);
  // Operations that are added from here on belong to the formula with this name.
  void BeginFormula(std::string name) { names_.push_back(std::move(name)); }
  // Takes one to three operands.
  Slot Add(Operation operation, std::span<const Slot> operands, int column);

  // What a user's values start as.
  const std::vector<double>& first_values() const { return first_values_; }

  // Computes every formula, once for each step from step 0, which is the start. A result is a
  // number or else NaN, which spreads to all that depends on it.
  void Run(std::span<double> values) const;

  // Where such a NaN arose, as in "reward: column 3: division by zero at step 7".
  std::string Explain(double no_number) const;

 private:
  struct Instruction {
    Operation operation;
    // An operation with fewer operands repeats its last. For one that remembers, `b` is its memory.
    Slot a;
    Slot b;
    Slot c;
    Slot result;
    // An index into `names_`.
    int formula;
    int column;
  };

  std::vector<Instruction> instructions_;
  std::vector<std::string> names_;
  // By slot.
  std::vector<double> first_values_ = {0};
  std::vector<bool> is_constant_ = {false};
};

}  // namespace deme::formula
