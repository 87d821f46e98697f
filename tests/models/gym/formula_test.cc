#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "core/math/random.h"
#include "core/models/creatures/formula/compiler.h"

namespace deme::formula {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

struct Course {
  // After each step.
  std::vector<double> values;
  // Why it was refused, or else why its last value is no number.
  std::string error;
};

// `xs` are the values of the name `x`, at the start and after each step.
Course Follow(const std::string& text, const std::vector<double>& xs, Span span = Span::kEpisode) {
  Program program;
  const Slot x = program.AddInput();
  const Lookup lookup = [&](const Token& name) {
    return name.Is("x") ? Compiled{x} : Compiled{.error = "unknown"};
  };
  const Compiled compiled = Compile("f", text, span, lookup, program);
  if (!compiled.error.empty()) return {.error = compiled.error};
  Course course;
  std::vector<double> values = program.first_values();
  for (size_t step = 0; step < xs.size(); ++step) {
    values[Program::kStep] = static_cast<double>(step);
    values[x] = xs[step];
    program.Run(values);
    if (step > 0) course.values.push_back(values[compiled.slot]);
  }
  if (std::isnan(values[compiled.slot])) course.error = program.Explain(values[compiled.slot]);
  return course;
}

TEST(Formulas, MeanWhatTheyDoOnPaper) {
  for (const auto& [text, value] : std::vector<std::pair<std::string, double>>{
           {"1 + 2 * x", 7},
           {"(1 + 2) * x", 9},
           {"10 - x - 2", 5},
           {"12 / x / 2", 2},
           {"-x^2", -9},
           {"2 ** x ** 2", 512},
           {"(-2)^x + 2^-x", -7.875},
           {"x ^ 0.5", std::sqrt(3)},
           {"- -x + +.5e1 + 2E-1", 8.2},
           {"(x < 3) + 2 * (x <= 3) + 4 * (x > 2) + 8 * (x >= 4)", 6},
           {"(x == 3) + 2 * (x != 3)", 1},
           {"x > 5 and x > 6 or x > 1", 1},
           {"not x > 5 and not 0", 1},
           {"min(5, x, 4) + max(1, 2, x, 0) + abs(-x)", 9},
           {"if(x > 2, 10, 20) + if(0, 1, 2)", 12},
           {"SQRT(X\u00a0*\n\t12)", 6},
           {"exp(x) + log(x)", std::exp(3) + std::log(3)},
           {"sin(x) - cos(-10 * x) + pi", std::sin(3) - std::cos(30) + std::numbers::pi},
       }) {
    const Course course = Follow(text, {3, 3});
    ASSERT_EQ(course.error, "") << text;
    EXPECT_NEAR(course.values[0], value, 1e-13) << text;
  }
}

TEST(Formulas, RememberEarlierSteps) {
  const auto over_steps = [](const char* text) { return Follow(text, {100, 2, 5, -1}).values; };
  EXPECT_THAT(over_steps("step"), ElementsAre(1, 2, 3));
  EXPECT_THAT(over_steps("previous(x)"), ElementsAre(100, 2, 5));
  EXPECT_THAT(over_steps("delta(x)"), ElementsAre(-98, 3, -6));
  EXPECT_THAT(over_steps("delta(delta(x))"), ElementsAre(-98, 101, -9));
  // A branch keeps track while it is not chosen.
  EXPECT_THAT(over_steps("if(step == 3, delta(x * x), 0)"), ElementsAre(0, 0, -24));
  EXPECT_THAT(over_steps("total(x)"), ElementsAre(2, 7, 6));
  EXPECT_THAT(over_steps("total(1)"), ElementsAre(1, 2, 3));
  EXPECT_THAT(over_steps("mean(x)"), ElementsAre(2, 3.5, 2));
  EXPECT_THAT(over_steps("highest(x)"), ElementsAre(2, 5, 5));
  EXPECT_THAT(over_steps("lowest(-x)"), ElementsAre(-2, -5, -5));
  EXPECT_THAT(over_steps("last(x) + highest(total(x))"), ElementsAre(4, 12, 6));
}

TEST(Formulas, SayWhereANumberWasLost) {
  for (const auto& [text, error] : std::vector<std::pair<std::string, std::string>>{
           {"1 + 1 / (x + 1)", "f: column 7: division by zero at step 3"},
           {"max(0, sqrt(x)) > 1", "f: column 8: the square root of a negative number at step 3"},
           {"total(1 / x)", "f: column 9: division by zero at step 1"},
           {"lowest(log(x))",
            "f: column 8: the logarithm of a number that is not positive at step 1"},
           {"delta(1 / (x - 5))", "f: column 9: division by zero at step 2"},
           {"total(delta(1 / step))", "f: column 15: division by zero at the start"},
           {"min(1e20 * 1e20, 1)", "f: column 10: a result beyond 1e30 at step 3"},
           {"if(x > 0, sqrt(x), 0) + (x > 0 and log(x)) + (x < 0 or 1 / 0)", ""},
           {"total(1 / step) + last(1 / x)", ""},
       }) {
    EXPECT_EQ(Follow(text, {1, 0, 5, -1}).error, error) << text;
  }
}

TEST(Formulas, AreRefusedWithColumnAndCause) {
  for (const auto& [text, error] : std::vector<std::pair<std::string, std::string>>{
           {"", "column 1: expected a number, a name or `(`, but the formula ends"},
           {"x + * 2", "column 5: expected a number, a name or `(`, but found `*`"},
           {"2 x", "column 3: expected an operator"},
           {"2x", "column 1: `2x` is not a number"},
           {"0,5 * x", "column 2: expected an operator such as `+`, but found `,`; a number has"},
           {"x + 1e31", "column 5: `1e31` is out of range"},
           {"x + y", "column 5: unknown"},
           {"2 * (x + 1", "column 5: this `(` is not closed"},
           {"x)", "column 2: expected an operator"},
           {"x\u00a0\u2212 1", "column 3: formulas do not have the character `\u2212`"},
           {"x = 1", "column 3: write `==`"},
           {"x && 1", "column 3: write `and`"},
           {"0 < x < 1", "column 7: join two comparisons with `and`"},
           {"tan(x)", "column 1: unknown function `tan`; there are abs, min"},
           {"1 + abs", "column 5: `abs` is a function"},
           {"if(x, 1)", "column 1: `if` takes three arguments, but has 2"},
           {"min(x)", "column 1: `min` takes two or more"},
           {"abs()", "column 1: `abs` takes one argument, but has 0"},
           {"1 + total(x)", "column 5: `total` is over a whole episode, so only for `measures`"},
       }) {
    EXPECT_THAT(Follow(text, {0}, Span::kStep).error, HasSubstr("f: " + error)) << text;
  }
}

TEST(Formulas, HaveLimitsOnLengthAndNesting) {
  const auto nested = [](int depth) {
    return Follow(std::string(depth, '(') + "x" + std::string(depth, ')'), {0}).error;
  };
  EXPECT_EQ(nested(kMaxNesting), "");
  EXPECT_THAT(nested(kMaxNesting + 1), HasSubstr("may nest at most 50 deep"));
  EXPECT_THAT(Follow(std::string(1000, '-') + "x", {0}).error, HasSubstr("may nest"));
  std::string sum = " x";
  while (sum.size() < kMaxBytes) sum += "+x";
  EXPECT_THAT(Follow(sum, {1, 1}).values, ElementsAre(1000));
  EXPECT_THAT(Follow(sum + " ", {1, 1}).error, HasSubstr("at most 2000 bytes"));
}

// A formula with no more brackets than precedence needs, and the value that C++ gives it.
struct Written {
  std::string text;
  double value;
  int precedence;
};

Written RandomFormula(int depth, double x, Random& random) {
  if (depth == 0) {
    const int number = 1 + static_cast<int>(random.Below(9));
    return random.Chance(0.5) ? Written{"x", x, 3}
                              : Written{std::to_string(number), 1.0 * number, 3};
  }
  const Written a = RandomFormula(static_cast<int>(random.Below(depth)), x, random);
  const Written b = RandomFormula(depth - 1, x, random);
  const auto joined = [&](const char* sign, int precedence, double value) {
    return Written{(a.precedence < precedence ? "(" + a.text + ")" : a.text) + sign +
                       (b.precedence <= precedence ? "(" + b.text + ")" : b.text),
                   value, precedence};
  };
  const std::vector<Written> choices = {
      joined("+", 1, a.value + b.value),
      joined("-", 1, a.value - b.value),
      joined("*", 2, a.value * b.value),
      b.value == 0 ? a : joined("/", 2, a.value / b.value),
      {"max(" + a.text + "," + b.text + ")", std::max(a.value, b.value), 3}};
  return choices[random.Below(choices.size())];
}

TEST(Formulas, RoundAsTheSameArithmeticInCppDoes) {
  Random random({}, 1);
  for (int i = 0; i < 500; ++i) {
    const double x = 0.5 + random.Uniform();
    const Written formula = RandomFormula(5, x, random);
    EXPECT_THAT(Follow(formula.text, {x, x}).values, ElementsAre(formula.value)) << formula.text;
  }
}

}  // namespace
}  // namespace deme::formula
