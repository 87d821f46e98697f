#include "core/experiment/factor_choices.h"

#include <algorithm>

#include "core/experiment/canonical.h"
#include "core/experiment/formats/decimal.h"
#include "core/experiment/formats/document.h"
#include "core/experiment/formats/node_text.h"

namespace deme::input {
namespace {

using Choices = v1::Sample::Factor::Choices;

Node ChoiceNode(const std::string& json) { return ParseJson(json, {}).value_or(Node()); }

class ChoiceListForm final : public FileForm {
 public:
  absl::StatusOr<Change::File> Read(const Node& node, const std::string& /*key*/) const override {
    const auto choices = std::make_shared<Choices>();
    for (const Node& item : node.items) choices->add_values(CompactJson(item));
    return choices;
  }

  Node Write(const Message& content) const override {
    Node list = Node::List();
    for (const std::string& json : static_cast<const Choices&>(content).values()) {
      list.items.push_back(ChoiceNode(json));
    }
    return list;
  }
};

}  // namespace

const Node* ChoicesIn(const KeyPath& key, const Node& node) {
  if (!node.is_list()) return node.Find("choices");
  const bool is_range =
      node.items.size() == 2 && (IsNumber(key.field()) || HoldsAnyValue(key.field())) &&
      std::ranges::any_of(node.items,
                          [](const Node& item) { return Decimal::Parse(item.text).has_value(); });
  return is_range ? nullptr : &node;
}

absl::Status CheckChoices(const KeyPath& key, const Node& node, const v1::Sample::Factor& factor) {
  if (node.is_mapping()) DEME_RETURN_IF_ERROR(CheckKeys(node, key.text(), {"choices"}));
  const auto most = static_cast<int>(
      RulesOf(v1::Sample::Factor::descriptor()->FindFieldByName("choices")).max_items());
  if (const int count = factor.choices().values_size(); count < 2 || count > most) {
    return node.place.Error(key.text(),
                            absl::StrCat("expected a list of 2 to ", most, " choices, or a range"));
  }
  if (ChoiceValues(key, factor).ok()) return absl::OkStatus();
  return node.place.Error(key.text(), "`none` cannot be a choice; sweep this key instead");
}

absl::StatusOr<std::vector<Value>> ChoiceValues(const KeyPath& key,
                                                const v1::Sample::Factor& factor) {
  std::vector<Value> values;
  for (const std::string& json : factor.choices().values()) {
    DEME_ASSIGN_OR_RETURN(values.emplace_back(),
                          ReadValue(ChoiceNode(json), key.field(), key.text()));
  }
  return values;
}

std::vector<std::string> ChoiceLabels(const v1::Sample::Factor& factor) {
  std::vector<std::string> labels;
  for (const std::string& json : factor.choices().values()) {
    const Node choice = ChoiceNode(json);
    labels.push_back(choice.is_scalar() ? LabelOf({}, choice) : json);
  }
  return labels;
}

const FileForm& ChoicesForm() {
  static const ChoiceListForm form;
  return form;
}

}  // namespace deme::input
