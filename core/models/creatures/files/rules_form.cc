#include "core/models/creatures/files/rules_form.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "core/experiment/binder.h"
#include "core/experiment/fault.h"
#include "core/experiment/formats/decimal.h"
#include "core/experiment/formats/wording.h"
#include "core/models/creatures/gym/task.h"
#include "deme/v1/evolution.pb.h"

namespace deme::input {
namespace {

using v1::TaskRules;

const Field* RulesField(int number) { return TaskRules::descriptor()->FindFieldByNumber(number); }

class StartForm final : public FileForm {
 public:
  absl::StatusOr<Change::File> Read(const Node& node, const std::string& key) const override {
    if (!node.is_list() || node.items.size() != 2) {
      return node.place.Error(key, "expected two whole numbers of voxels, as in [2, 4]");
    }
    DEME_ASSIGN_OR_RETURN(const uint64_t x, ReadWhole(node.items[0], key, 0, gym::kMaxWorldSide));
    DEME_ASSIGN_OR_RETURN(const uint64_t y, ReadWhole(node.items[1], key, 0, gym::kMaxWorldSide));
    const auto start = std::make_shared<TaskRules::Start>();
    start->set_x(x);
    start->set_y(y);
    return start;
  }

  Node Write(const Message& content) const override {
    const auto& start = static_cast<const TaskRules::Start&>(content);
    Node list = Node::List();
    list.items = {Node::Whole(start.x()), Node::Whole(start.y())};
    return list;
  }

  bool IsContent(const std::string& /*text*/) const override { return true; }

  std::string Label(const Node& written) const override {
    return absl::StrCat("[", written.items[0].text, ", ", written.items[1].text, "]");
  }
};

// A plain number needs no quotes.
Node FormulaNode(const std::string& formula) {
  const std::optional<Decimal> number = Decimal::Parse(formula);
  return number && number->Text() == formula ? Node::Literal(formula) : Node::String(formula);
}

absl::StatusOr<std::string> ReadEndingText(const Node& ending, const std::string& key,
                                           const std::string& name) {
  const Node* node = ending.Find(name);
  if (node == nullptr) return ending.place.Error(key, "needs the key `" + name + "`");
  DEME_ASSIGN_OR_RETURN(
      Value text, ReadValue(*node, RulesField(TaskRules::kRewardFieldNumber), JoinKey(key, name)));
  return std::get<std::string>(std::move(text));
}

absl::Status ReadEnding(const Node& node, const std::string& key, TaskRules::Ending& ending) {
  for (const Node& item : node.items) {
    const absl::Status whole = CheckNotCutAtComma(item.key);
    if (!whole.ok()) return item.place.Error(key, MessageOf(whole));
  }
  DEME_RETURN_IF_ERROR(CheckKeys(node, key, {"name", "when", "bonus"}));
  DEME_ASSIGN_OR_RETURN(const std::string name, ReadEndingText(node, key, "name"));
  ending.set_name(PlainName(name));
  DEME_ASSIGN_OR_RETURN(*ending.mutable_when(), ReadEndingText(node, key, "when"));
  ending.set_bonus("0");
  if (node.Find("bonus") == nullptr) return absl::OkStatus();
  DEME_ASSIGN_OR_RETURN(*ending.mutable_bonus(), ReadEndingText(node, key, "bonus"));
  return absl::OkStatus();
}

class EndingsForm final : public FileForm {
 public:
  absl::StatusOr<Change::File> Read(const Node& node, const std::string& key) const override {
    const auto endings = std::make_shared<TaskRules::Endings>();
    if (node.is_mapping()) {
      DEME_RETURN_IF_ERROR(ReadEnding(node, key, *endings->add_endings()));
      return endings;
    }
    if (!node.is_list() && PlainName(node.text) != "none") {
      return node.place.Error(
          key,
          "expected a list such as [{name: goal, when: robot.x > 5, bonus: 1}], or [] for none");
    }
    const size_t most = RulesOf(RulesField(TaskRules::kEndingsFieldNumber)).max_items();
    if (node.items.size() > most) {
      return node.place.Error(key, absl::StrCat("may have at most ", most, " items"));
    }
    for (const Node& item : node.items) {
      const std::string item_key = JoinKey(key, std::to_string(endings->endings_size()));
      DEME_RETURN_IF_ERROR(ReadEnding(item, item_key, *endings->add_endings()));
    }
    return endings;
  }

  Node Write(const Message& content) const override {
    Node list = Node::List();
    for (const auto& ending : static_cast<const TaskRules::Endings&>(content).endings()) {
      Node& node = list.items.emplace_back(Node::Mapping());
      node.Add("name", Node::String(ending.name()));
      node.Add("when", FormulaNode(ending.when()));
      if (ending.has_bonus()) node.Add("bonus", FormulaNode(ending.bonus()));
    }
    return list;
  }

  bool IsContent(const std::string& /*text*/) const override { return true; }

  std::string Label(const Node& written) const override {
    if (written.items.empty()) return "none";
    return absl::StrJoin(written.items, "; ", [](std::string* label, const Node& ending) {
      const Node* bonus = ending.Find("bonus");
      absl::StrAppend(label, ending.Find("name")->text, " if ", ending.Find("when")->text);
      if (bonus != nullptr && bonus->text != "0") absl::StrAppend(label, " for ", bonus->text);
    });
  }
};

absl::Status CheckHoldsOnly(const Node& node, const std::vector<std::string>& keys) {
  for (const Node& item : node.items) {
    if (std::ranges::count(keys, PlainName(item.key)) > 0) continue;
    return item.place.Error(Excerpt(item.key),
                            "has no effect in a file of rules; give it beside `rules`");
  }
  return CheckKeys(node, "", keys);
}

absl::Status ApplyRules(const Node& document, v1::Evolution& settings) {
  DEME_ASSIGN_OR_RETURN(const Node node, FindRules(document));
  DEME_ASSIGN_OR_RETURN(const Binder::Bound bound,
                        Binder({}).Read(KeyPath::Known("evolution.rules"), node));
  for (const Change& change : bound.changes) DEME_RETURN_IF_ERROR(Apply(change, settings));
  return absl::OkStatus();
}

}  // namespace

const FileForm* RulesForm(const Field* field) {
  static const StartForm start;
  static const EndingsForm endings;
  if (field->message_type() == TaskRules::Start::descriptor()) return &start;
  return field->message_type() == TaskRules::Endings::descriptor() ? &endings : nullptr;
}

absl::StatusOr<Node> FindRules(const Node& document) {
  const Node* around = &document;
  if (const Node* evolution = document.Find("evolution")) {
    DEME_RETURN_IF_ERROR(CheckHoldsOnly(document, {"evolution"}));
    around = evolution;
  } else if (document.Find("rules") == nullptr) {
    return document;
  }
  DEME_RETURN_IF_ERROR(
      CheckHoldsOnly(*around, {"rules", "task", "name", "built_in", "observation"}));
  const Node* rules = around->Find("rules");
  if (rules == nullptr) return around->place.Error("evolution", "has no `rules`");
  return *rules;
}

absl::Status CheckNotCutAtComma(const std::string& name) {
  if (name.find_first_of("()") == std::string::npos) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "within {} in YAML, a formula with a comma needs quotes, as in \"max(a, b)\"");
}

absl::StatusOr<TaskRules> ReadRules(const Node& node) {
  v1::Evolution settings;
  const absl::Status status = ApplyRules(node, settings);
  if (status.ok()) return settings.rules();
  Fault fault = FaultOf(status);
  fault.key = std::string(absl::StripPrefix(fault.key, "evolution."));
  return ToStatus(fault);
}

Node RulesNode(const TaskRules& rules) {
  Node node = Node::Mapping();
  if (rules.has_steps()) node.Add("steps", Node::Whole(rules.steps()));
  if (rules.has_start()) node.Add("start", StartForm().Write(rules.start()));
  Node senses = Node::List();
  for (const gym::Sense& sense : gym::ReadSenses(rules.senses())) {
    senses.items.push_back(Node::String(sense.Text()));
  }
  if (rules.has_senses()) node.Add("senses", std::move(senses));
  if (rules.has_sight()) node.Add("sight", Node::Whole(rules.sight()));
  Node constants = Node::Mapping();
  for (const auto& constant : rules.constants()) {
    constants.Add(constant.name(), Node::Literal(PlainText(constant.value())));
  }
  if (!constants.items.empty()) node.Add("constants", std::move(constants));
  if (rules.has_reward()) node.Add("reward", FormulaNode(rules.reward()));
  if (rules.has_endings()) node.Add("endings", EndingsForm().Write(rules.endings()));
  Node measures = Node::Mapping();
  for (const auto& measure : rules.measures())
    measures.Add(measure.name(), FormulaNode(measure.value()));
  if (!measures.items.empty()) node.Add("measures", std::move(measures));
  return node;
}

}  // namespace deme::input
