#include "core/models/creatures/rules/task_rules.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_join.h"
#include "core/base/refusal.h"
#include "deme/v1/schema.pb.h"

namespace deme::gym {
namespace {

// A message from the network need not have come through the reader.
absl::Status CheckBounds(const v1::TaskRules& rules) {
  const std::pair<const char*, size_t> sizes[] = {{"steps", rules.has_steps() ? rules.steps() : 1},
                                                  {"senses", rules.senses().size()},
                                                  {"sight", rules.sight()},
                                                  {"constants", rules.constants_size()},
                                                  {"endings", rules.endings().endings_size()},
                                                  {"measures", rules.measures_size()}};
  for (const auto& [name, size] : sizes) {
    const v1::Key& key =
        v1::TaskRules::descriptor()->FindFieldByName(name)->options().GetExtension(v1::key);
    const auto most = key.has_max() ? static_cast<size_t>(key.max()) : key.max_items();
    if (size > most || static_cast<double>(size) < key.min()) {
      return Refusal("rules.", name, ": ", size, " is outside the limits of ", key.min(), " to ",
                     most);
    }
  }
  if (std::cmp_greater(std::max(rules.start().x(), rules.start().y()), kMaxWorldSide)) {
    return Refusal("rules.start: x and y go up to ", kMaxWorldSide);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Task> WithRules(const Task& task, const v1::TaskRules& rules) {
  DEME_RETURN_IF_ERROR(CheckBounds(rules));
  Task own = task;
  if (rules.has_steps()) own.steps = static_cast<int>(rules.steps());
  if (rules.has_start()) {
    own.start_x = static_cast<int>(rules.start().x());
    own.start_y = static_cast<int>(rules.start().y());
  }
  if (rules.has_senses()) own.senses = ReadSenses(rules.senses());
  if (rules.has_sight()) own.sight = static_cast<int>(rules.sight());
  if (rules.has_reward()) own.reward = rules.reward();
  if (rules.has_endings()) own.endings.clear();
  for (const v1::TaskRules::Ending& ending : rules.endings().endings()) {
    own.endings.push_back({ending.name(), ending.when()});
    if (ending.has_bonus()) own.endings.back().bonus = ending.bonus();
  }
  if (!rules.constants().empty()) own.constants.clear();
  for (const auto& constant : rules.constants()) {
    own.constants.push_back({constant.name(), constant.value()});
  }
  if (!rules.measures().empty()) own.measures.clear();
  for (const auto& measure : rules.measures()) {
    own.measures.push_back({measure.name(), measure.value()});
  }
  return own;
}

v1::TaskRules RulesOf(const Task& task) {
  v1::TaskRules rules;
  rules.set_steps(task.steps);
  rules.mutable_start()->set_x(task.start_x);
  rules.mutable_start()->set_y(task.start_y);
  rules.set_senses(absl::StrJoin(task.senses, ", ",
                                 [](std::string* text, const Sense& s) { *text += s.Text(); }));
  if (task.sees()) rules.set_sight(task.sight);
  for (const Constant& constant : task.constants) {
    v1::TaskRules::Constant& entry = *rules.add_constants();
    entry.set_name(constant.name);
    entry.set_value(constant.value);
  }
  rules.set_reward(task.reward);
  v1::TaskRules::Endings& endings = *rules.mutable_endings();
  for (const EndingRule& rule : task.endings) {
    v1::TaskRules::Ending& ending = *endings.add_endings();
    ending.set_name(rule.name);
    ending.set_when(rule.when);
    ending.set_bonus(rule.bonus);
  }
  for (const MeasureRule& measure : task.measures) {
    v1::TaskRules::Measure& entry = *rules.add_measures();
    entry.set_name(measure.name);
    entry.set_value(measure.formula);
  }
  return rules;
}

}  // namespace deme::gym
