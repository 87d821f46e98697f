#include "core/models/creatures/formula/compiler.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <initializer_list>
#include <numbers>
#include <optional>
#include <utility>
#include <vector>

namespace deme::formula {
namespace {

using enum Operation;

struct Function {
  std::string_view name;
  // 2 stands for two or more.
  size_t arguments;
  // None for one that gives its argument.
  std::optional<Operation> operation;
  Span span = Span::kStep;
};

constexpr auto kFunctions = std::to_array<Function>({
    {"abs", 1, kAbs},
    {"min", 2, kMin},
    {"max", 2, kMax},
    {"sqrt", 1, kSqrt},
    {"exp", 1, kExp},
    {"log", 1, kLog},
    {"sin", 1, kSin},
    {"cos", 1, kCos},
    {"if", 3, kIf},
    {"delta", 1, kPrevious},
    {"previous", 1, kPrevious},
    {"total", 1, kTotal, Span::kEpisode},
    {"mean", 1, kTotal, Span::kEpisode},
    {"highest", 1, kHighest, Span::kEpisode},
    {"lowest", 1, kLowest, Span::kEpisode},
    {"last", 1, std::nullopt, Span::kEpisode},
});

const Function* FindFunction(std::string_view name) {
  const auto found = std::ranges::find(kFunctions, name, &Function::name);
  return found == kFunctions.end() ? nullptr : &*found;
}

struct Infix {
  std::string_view sign;
  Operation operation;
  bool swaps_operands = false;
};

std::string AboutStray(std::string_view text) {
  if (text == "=") return "write `==` to compare";
  if (text == "&" || text == "|" || text == "!") return "write `and`, `or` and `not` as words";
  if (text == "\"" || text == "'") return "quotes are for an object's name, as in \"big box\".x";
  if (text == ".") return "a point belongs in a number, or in a name such as robot.x";
  return "formulas do not have the character " + Quoted(text);
}

// Recursive descent, with a method for each level of precedence. The first error skips to the end.
class Parser {
 public:
  Parser(std::string_view text, Span span, const Lookup& lookup, Program& program)
      : tokens_(Tokens(text)), span_(span), lookup_(lookup), program_(program) {}

  Compiled Parse() {
    const Slot slot = Either();
    if (next().kind != Token::Kind::kEnd) FailExpecting("an operator such as `+`");
    return {slot, error_};
  }

 private:
  using Level = Slot (Parser::*)();

  const Token& next() const { return tokens_[position_]; }
  bool Accept(std::string_view sign) {
    if (!next().Is(sign)) return false;
    ++position_;
    return true;
  }

  Slot Fail(const Token& token, const std::string& cause) {
    if (error_.empty()) error_ = "column " + std::to_string(token.column) + ": " + cause;
    position_ = tokens_.size() - 1;
    return 0;
  }

  Slot FailExpecting(const std::string& wanted) {
    const Token& found = next();
    if (found.kind == Token::Kind::kStray) return Fail(found, AboutStray(found.text));
    if (found.kind == Token::Kind::kEnd) {
      return Fail(found, "expected " + wanted + ", but the formula ends");
    }
    const bool is_decimal_comma = found.Is(",") && position_ > 0 &&
                                  tokens_[position_ - 1].kind == Token::Kind::kNumber &&
                                  tokens_[position_ + 1].kind == Token::Kind::kNumber;
    return Fail(found, "expected " + wanted + ", but found " + Quoted(found.text) +
                           (is_decimal_comma ? "; a number has a decimal point" : ""));
  }

  Slot Emit(Operation operation, std::initializer_list<Slot> operands, const Token& token) {
    return program_.Add(operation, operands, token.column);
  }

  Slot Nested(Level level) {
    if (depth_ == kMaxNesting) {
      return Fail(next(), "a formula may nest at most " + std::to_string(kMaxNesting) + " deep");
    }
    ++depth_;
    const Slot slot = (this->*level)();
    --depth_;
    return slot;
  }

  // Operands of the next level, joined from left to right.
  Slot Chain(Level operand, std::initializer_list<Infix> infixes, bool is_comparison = false) {
    Slot left = (this->*operand)();
    for (int count = 0;; ++count) {
      const Token& token = next();
      const Infix* infix = std::ranges::find_if(infixes, [&](auto& i) { return token.Is(i.sign); });
      if (infix == infixes.end()) return left;
      if (is_comparison && count > 0) return Fail(token, "join two comparisons with `and`");
      ++position_;
      Slot right = (this->*operand)();
      if (infix->swaps_operands) std::swap(left, right);
      left = Emit(infix->operation, {left, right}, token);
    }
  }

  Slot Either() { return Chain(&Parser::Both, {{"or", kOr}}); }
  Slot Both() { return Chain(&Parser::Denial, {{"and", kAnd}}); }

  Slot Denial() {
    const Token& token = next();
    if (!Accept("not")) return Comparison();
    return Emit(kEqual, {Nested(&Parser::Denial), program_.AddNumber(0)}, token);
  }

  Slot Comparison() {
    return Chain(&Parser::Sum,
                 {{"<", kLess},
                  {"<=", kAtMost},
                  {">", kLess, true},
                  {">=", kAtMost, true},
                  {"==", kEqual},
                  {"!=", kUnequal}},
                 true);
  }

  Slot Sum() { return Chain(&Parser::Product, {{"+", kAdd}, {"-", kSubtract}}); }
  Slot Product() { return Chain(&Parser::Signed, {{"*", kMultiply}, {"/", kDivide}}); }

  Slot Signed() {
    const Token& token = next();
    if (Accept("+")) return Nested(&Parser::Signed);
    if (!Accept("-")) return Raised();
    return Emit(kSubtract, {program_.AddNumber(0), Nested(&Parser::Signed)}, token);
  }

  Slot Raised() {
    const Slot base = Operand();
    const Token& token = next();
    if (!Accept("^") && !Accept("**")) return base;
    return Emit(kPower, {base, Nested(&Parser::Signed)}, token);
  }

  Slot Operand() {
    const Token& token = next();
    if (Accept("(")) {
      const Slot slot = Nested(&Parser::Either);
      Close(token);
      return slot;
    }
    const bool is_name =
        token.kind == Token::Kind::kName && !token.Is("and") && !token.Is("or") && !token.Is("not");
    if (!is_name && token.kind != Token::Kind::kNumber) {
      return FailExpecting("a number, a name or `(`");
    }
    ++position_;
    if (!is_name) return Number(token);
    return next().Is("(") ? Call(token) : Named(token);
  }

  void Close(const Token& opening) {
    if (Accept(")")) return;
    if (next().kind != Token::Kind::kEnd) FailExpecting("an operator or `)`");
    // That is what is left of `max(a, b)` when YAML has taken its comma for its own.
    Fail(opening,
         "this `(` is not closed; in YAML's {} or [], a formula with a comma needs quotes");
  }

  Slot Number(const Token& token) {
    double number = 0;
    const auto [end, error] = std::from_chars(token.text.begin(), token.text.end(), number);
    if (end != token.text.end()) return Fail(token, Quoted(token.text) + " is not a number");
    if (error != std::errc() || !IsNumber(number)) {
      return Fail(token, Quoted(token.text) + " is out of range; numbers go up to 1e30");
    }
    return program_.AddNumber(number);
  }

  Slot Named(const Token& token) {
    if (token.Is("pi")) return program_.AddNumber(std::numbers::pi);
    if (token.Is("step")) return Program::kStep;
    if (token.object.empty() && FindFunction(token.word) != nullptr) {
      return Fail(token, Quoted(token.text) + " is a function, and needs brackets");
    }
    const Compiled meaning = lookup_(token);
    return meaning.error.empty() ? meaning.slot : Fail(token, meaning.error);
  }

  Slot Call(const Token& token) {
    const Function* function = token.object.empty() ? FindFunction(token.word) : nullptr;
    if (function == nullptr) {
      std::string cause = "unknown function " + Quoted(token.text) + "; there are";
      for (const Function& known : kFunctions) {
        if (known.span > span_) continue;
        cause.append(&known == kFunctions.data() ? " " : ", ").append(known.name);
      }
      return Fail(token, cause);
    }
    if (function->span > span_) {
      return Fail(token, Quoted(token.text) + " is over a whole episode, so only for `measures`");
    }
    const Token& opening = tokens_[position_++];
    std::vector<Slot> arguments;
    if (!next().Is(")")) {
      do arguments.push_back(Nested(&Parser::Either));
      while (Accept(","));
    }
    Close(opening);
    const size_t wanted = function->arguments;
    if (wanted == 2 ? arguments.size() < 2 : arguments.size() != wanted) {
      constexpr std::array kCounts = {"one argument", "two or more arguments", "three arguments"};
      return Fail(token, Quoted(token.text) + " takes " + kCounts[wanted - 1] + ", but has " +
                             std::to_string(arguments.size()));
    }
    return Applied(*function, arguments, token);
  }

  Slot Applied(const Function& function, const std::vector<Slot>& arguments, const Token& token) {
    Slot result = arguments[0];
    if (function.arguments == 2) {
      for (const Slot other : std::span(arguments).subspan(1)) {
        result = Emit(*function.operation, {result, other}, token);
      }
    } else if (function.operation) {
      result = program_.Add(*function.operation, arguments, token.column);
    }
    if (token.Is("delta")) return Emit(kSubtract, {arguments[0], result}, token);
    if (!token.Is("mean")) return result;
    const Slot steps = Emit(kMax, {Program::kStep, program_.AddNumber(1)}, token);
    return Emit(kDivide, {result, steps}, token);
  }

  const std::vector<Token> tokens_;
  const Span span_;
  const Lookup& lookup_;
  Program& program_;
  size_t position_ = 0;
  int depth_ = 0;
  std::string error_;
};

}  // namespace

Compiled Compile(const std::string& name, std::string_view text, Span span, const Lookup& lookup,
                 Program& program) {
  if (text.size() > kMaxBytes) {
    return {.error = name + ": a formula may have at most " + std::to_string(kMaxBytes) + " bytes"};
  }
  program.BeginFormula(name);
  Compiled compiled = Parser(text, span, lookup, program).Parse();
  if (!compiled.error.empty()) compiled.error = name + ": " + compiled.error;
  return compiled;
}

bool IsReserved(std::string_view word) {
  constexpr std::array<std::string_view, 5> kWords = {"and", "or", "not", "pi", "step"};
  return FindFunction(word) != nullptr || std::ranges::count(kWords, word) > 0;
}

}  // namespace deme::formula
