#include "core/models/creatures/gym/rulebook.h"

#include <algorithm>
#include <array>
#include <functional>
#include <string_view>

#include "core/math/float_mode.h"
#include "core/models/creatures/formula/compiler.h"

namespace deme::gym {
namespace {

using formula::Compiled;
using formula::Quoted;
using formula::Slot;
using formula::Span;
using formula::Token;
using Gauge = Rulebook::Gauge;

struct Quantity {
  std::string_view name;
  Gauge::Kind gauge;
  int axis = 0;
};

constexpr auto kQuantities = std::to_array<Quantity>({
    {"x", Gauge::Kind::kCentre, 0},
    {"y", Gauge::Kind::kCentre, 1},
    {"vx", Gauge::Kind::kVelocity, 0},
    {"vy", Gauge::Kind::kVelocity, 1},
    {"orientation", Gauge::Kind::kOrientation},
    {"width", Gauge::Kind::kExtent, 0},
    {"height", Gauge::Kind::kExtent, 1},
    {"area", Gauge::Kind::kArea},
});

constexpr size_t kMostNamesShown = 12;

// "`a`, `b`, `c`".
template <typename Items, typename Name>
std::string Listed(const Items& items, Name name) {
  std::string list;
  for (size_t i = 0; i < std::min(items.size(), kMostNamesShown); ++i) {
    list += (i > 0 ? ", " : "") + Quoted(std::invoke(name, items[i]));
  }
  return items.size() > kMostNamesShown ? list + " and more" : list;
}

// An object's name as a formula can spell it without quotes.
std::string AsWord(std::string_view name) {
  std::string word(name);
  for (char& c : word) {
    if (c == ' ' || c == '-') c = '_';
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return word;
}

class RulebookWriter {
 public:
  RulebookWriter(const Task& task, const World& world, Rulebook& book) : task_(task), book_(book) {
    for (const auto* objects : {&world.objects, &task.objects}) {
      for (const Object& object : *objects) parts_.push_back(object.name);
    }
    parts_.emplace_back("robot");
    book.scored.resize(parts_.size());
    book.goal_x = book.program.AddInput();
    book.goals_left = book.program.AddInput();
  }

  void Write() {
    for (const Constant& constant : task_.constants) Check(constant);
    book_.reward = Add("reward", task_.reward);
    for (const EndingRule& rule : task_.endings) AddEnding(rule);
    for (const Sense& sense : task_.senses) AddSense(sense);
    // A measure only looks on.
    const std::vector<bool> scored = book_.scored;
    for (const MeasureRule& measure : task_.measures) {
      const std::string key = "measures." + measure.name;
      CheckName(key, measure.name);
      book_.measures.push_back(Add(key, measure.formula, Span::kEpisode));
    }
    book_.scored = scored;
  }

 private:
  void Fail(const std::string& key, const std::string& cause) {
    if (book_.error.empty()) book_.error = "rules." + key + ": " + cause;
  }

  void CheckName(const std::string& key, const std::string& name) {
    if (!formula::IsWord(name)) Fail(key, "a name has a-z, 0-9 and _, and starts with no digit");
  }

  void Check(const Constant& constant) {
    const std::string key = "constants." + constant.name;
    CheckName(key, constant.name);
    if (formula::IsReserved(constant.name) || constant.name == "effort" ||
        constant.name == "goals_left") {
      Fail(key, "formulas already have that name; choose another");
    }
    if (!formula::IsNumber(constant.value)) Fail(key, "numbers go up to 1e30");
  }

  Slot Add(const std::string& key, std::string_view text, Span span = Span::kStep) {
    const Compiled compiled = formula::Compile(
        "rules." + key, text, span, [this](const Token& name) { return Meaning(name); },
        book_.program);
    if (book_.error.empty()) book_.error = compiled.error;
    return compiled.slot;
  }

  void AddEnding(const EndingRule& rule) {
    const std::string key = "endings." + std::to_string(book_.ends.size());
    CheckName(key + ".name", rule.name);
    const Ending ending{rule.name};
    if (ending == Ending::kCollapsed || ending == Ending::kDiverged) {
      Fail(key + ".name", "every task has the ending " + Quoted(rule.name) + "; choose another");
    }
    book_.ends.push_back({ending, Add(key + ".when", rule.when), Add(key + ".bonus", rule.bonus)});
  }

  void AddSense(const Sense& sense) {
    using enum Sense::Kind;
    const std::string key = "senses." + std::to_string(book_.sensors.size());
    Rulebook::Sensor& sensor = book_.sensors.emplace_back(Rulebook::Sensor{sense.kind});
    if (std::ranges::count(task_.senses, sense) > 1) {
      Fail(key, Quoted(sense.Text()) + " is listed twice");
    }
    if (sense.kind == kGoal && task_.chance != Chance::kGoals) {
      Fail(key, std::string(task_.name) + " has no list of goals to sense");
    }
    if (sense.kind == kFormula) {
      const bool was_right = book_.error.empty();
      sensor.slot = Add(key, sense.subject);
      if (was_right && !book_.error.empty()) {
        book_.error +=
            ". A sense is a formula, `velocity`, `shape`, `orientation`, `floor`, `ceiling` or "
            "`goal`, or an object's `.offset`, `.velocity` or `.orientation`";
      }
      return;
    }
    const Compiled part = PartNamed(sense.subject.empty() ? "robot" : sense.subject);
    if (!part.error.empty()) Fail(key, part.error);
    sensor.part = part.slot;
    // An orientation is dear, so one that an ending needs anyway is not worked out twice.
    const Gauge* gauge = FindGauge(Gauge::Kind::kOrientation, sensor.part);
    if (sense.kind == kOrientation && gauge != nullptr) sensor = {kFormula, 0, gauge->slot};
  }

  // Its index is in `slot`.
  Compiled PartNamed(std::string_view name) {
    auto found = std::ranges::find(parts_, name);
    if (found == parts_.end()) {
      if (std::ranges::count(parts_, AsWord(name), AsWord) != 1) {
        return {.error = "the world has no object " + Quoted(name) + "; it has " +
                         Listed(parts_, std::identity())};
      }
      found = std::ranges::find(parts_, AsWord(name), AsWord);
    }
    book_.scored[found - parts_.begin()] = true;
    return {static_cast<int>(found - parts_.begin())};
  }

  const Gauge* FindGauge(Gauge::Kind kind, int part) const {
    const auto found = std::ranges::find_if(
        book_.gauges, [&](const Gauge& gauge) { return gauge.kind == kind && gauge.part == part; });
    return found == book_.gauges.end() ? nullptr : &*found;
  }

  Compiled Meaning(const Token& name) {
    if (task_.chance == Chance::kGoals) {
      if (name.Is("goals_left")) return {book_.goals_left};
      if (name.object == "goal" && name.word == "x") return {book_.goal_x};
    }
    if (!name.object.empty()) return QuantityOfObject(name);
    if (name.Is("effort")) {
      if (!book_.effort) book_.effort = book_.program.AddInput();
      return {*book_.effort};
    }
    const auto constant = std::ranges::find(task_.constants, name.word, &Constant::name);
    if (constant != task_.constants.end()) return {book_.program.AddNumber(constant->value)};
    return {.error =
                "unknown name " + Quoted(name.text) + "; there are " +
                (task_.constants.empty() ? "" : Listed(task_.constants, &Constant::name) + ", ") +
                "`step`, `effort`, `pi`, and such as `robot.x`"};
  }

  Compiled QuantityOfObject(const Token& name) {
    Compiled part = PartNamed(name.object);
    if (!part.error.empty()) return part;
    const auto quantity = std::ranges::find(kQuantities, name.word, &Quantity::name);
    if (quantity == kQuantities.end()) {
      return {.error = "an object has no " + Quoted(name.word) + "; it has " +
                       Listed(kQuantities, &Quantity::name)};
    }
    if (FindGauge(quantity->gauge, part.slot) == nullptr) {
      book_.gauges.push_back({quantity->gauge, part.slot, book_.program.AddInput()});
      book_.program.AddInput();
    }
    return {FindGauge(quantity->gauge, part.slot)->slot + quantity->axis};
  }

  const Task& task_;
  Rulebook& book_;
  std::vector<std::string_view> parts_;
};

}  // namespace

Rulebook::Rulebook(const Task& task, const World& world) {
  const StandardFloatMode mode;
  RulebookWriter(task, world, *this).Write();
}

}  // namespace deme::gym
