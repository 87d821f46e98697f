#include "core/models/creatures/gym/task.h"

#include <algorithm>
#include <array>
#include <span>

#include "core/models/creatures/formula/tokens.h"

namespace deme::gym {
namespace {

using formula::Token;
using Kind = Sense::Kind;

// By kind.
constexpr std::array<std::string_view, 7> kSenseNames = {
    "velocity", "shape", "orientation", "floor", "ceiling", "offset", "goal"};

// Requires at least one token.
Sense SenseOf(std::span<const Token> tokens) {
  const Token& first = tokens.front();
  const auto kind =
      static_cast<Kind>(std::ranges::find(kSenseNames, first.word) - kSenseNames.begin());
  const bool is_of_robot = first.object.empty() || first.object == "robot";
  const bool fits_others = kind == Kind::kVelocity || kind == Kind::kOrientation;
  if (tokens.size() == 1 && kind != Kind::kFormula &&
      (kind == Kind::kOffset ? !is_of_robot : is_of_robot || fits_others)) {
    return {kind, std::string(is_of_robot ? "" : first.object)};
  }
  return {Kind::kFormula, {first.text.begin(), tokens.back().text.end()}};
}

}  // namespace

std::string Sense::Text() const {
  if (kind == Kind::kFormula) return subject;
  const std::string word(kSenseNames[static_cast<int>(kind)]);
  if (subject.empty()) return word;
  const char* quote = formula::IsWord(subject)            ? ""
                      : subject.find('"') == subject.npos ? "\""
                                                          : "'";
  return quote + subject + quote + "." + word;
}

std::vector<Sense> ReadSenses(std::string_view list) {
  const std::vector<Token> tokens = formula::Tokens(list);
  std::vector<Sense> senses;
  int depth = 0;
  for (auto first = tokens.begin(), token = first; token != tokens.end(); ++token) {
    depth += static_cast<int>(token->Is("(")) - static_cast<int>(token->Is(")"));
    if (token->kind != Token::Kind::kEnd && (depth > 0 || !token->Is(","))) continue;
    if (first != token) senses.push_back(SenseOf({first, token}));
    first = token + 1;
  }
  return senses;
}

std::string_view Task::load() const {
  const auto found = std::ranges::find(senses, Kind::kOffset, &Sense::kind);
  return found == senses.end() ? std::string_view() : found->subject;
}

bool Task::sees() const {
  return std::ranges::any_of(senses, [](const Sense& sense) {
    return sense.kind == Kind::kFloor || sense.kind == Kind::kCeiling;
  });
}

bool Task::pays_for_shape() const {
  return std::ranges::any_of(formula::Tokens(reward), [](const Token& token) {
    return !token.object.empty() &&
           (token.word == "width" || token.word == "height" || token.word == "area");
  });
}

bool Task::Reads(std::string_view word) const {
  std::vector<std::string_view> formulas = {reward};
  for (const EndingRule& ending : endings)
    formulas.insert(formulas.end(), {ending.when, ending.bonus});
  for (const MeasureRule& measure : measures) formulas.push_back(measure.formula);
  for (const Sense& sense : senses) {
    if (sense.kind == Kind::kFormula) formulas.push_back(sense.subject);
  }
  return std::ranges::any_of(formulas, [&](std::string_view text) {
    return std::ranges::any_of(formula::Tokens(text), [&](const Token& t) { return t.Is(word); });
  });
}

int Task::SizeOf(const Sense& sense, int robot_points) const {
  switch (sense.kind) {
    case Kind::kOrientation:
    case Kind::kFormula:
      return 1;
    case Kind::kVelocity:
    case Kind::kOffset:
      return 2;
    case Kind::kGoal:
      return 3;
    case Kind::kFloor:
    case Kind::kCeiling:
      return 2 * sight + 1;
    case Kind::kShape:
      break;
  }
  return 2 * robot_points;
}

bool Task::SensesLike(const Task& other) const {
  // A beam may stand in for a package.
  const auto are_alike = [](const Sense& a, const Sense& b) {
    return a.kind == Kind::kFormula ? a == b
                                    : a.kind == b.kind && a.subject.empty() == b.subject.empty();
  };
  return std::ranges::equal(senses, other.senses, are_alike) && (sight == other.sight || !sees());
}

}  // namespace deme::gym
