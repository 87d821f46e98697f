#include "core/experiment/writer.h"

#include <memory>

#include "core/experiment/budget.h"
#include "core/experiment/change.h"
#include "core/experiment/experiment_node.h"
#include "core/experiment/formats/document.h"
#include "core/experiment/formats/node_text.h"
#include "core/experiment/input_limits.h"
#include "core/experiment/model_schema.h"

namespace deme {
namespace input {
namespace {

// Each function here takes `usual`, which is what the reader would fill in by itself, and leaves
// out what is the same there. If that is null, it writes everything.
Node SectionNode(const Message& section, const Message* usual);
// Null if there is nothing to write.
Node FieldNode(const Message& section, const Field* field, const Message* usual);

std::unique_ptr<Message> Fresh(const Message& like) {
  std::unique_ptr<Message> fresh(like.New());
  FillDefaults(*fresh);
  return fresh;
}

Node FromJson(const std::string& json) {
  absl::StatusOr<Node> node = ParseJson(json, {});
  return node.ok() ? *std::move(node) : Node::String(json);
}

Node SweepNode(const v1::Experiment& experiment) {
  Node sweep = Node::Mapping();
  for (const v1::Axis& axis : experiment.sweep()) {
    Node values = axis.has_range() ? Node::Mapping() : Node::List();
    if (axis.has_range()) {
      values.Add("from", FromJson(axis.range().from()));
      values.Add("to", FromJson(axis.range().to()));
      values.Add("step", FromJson(axis.range().step()));
    }
    for (const std::string& value : axis.values()) values.items.push_back(FromJson(value));
    sweep.Add(axis.key(), std::move(values));
  }
  return sweep;
}

Node ConditionsNode(const v1::Experiment& experiment) {
  Node list = Node::List();
  for (const v1::NamedCondition& condition : experiment.conditions()) {
    Node& node = list.items.emplace_back(Node::Mapping());
    if (condition.has_name()) node.Add("name", Node::String(condition.name()));
    if (condition.has_replicates()) node.Add("replicates", Node::Whole(condition.replicates()));
    for (const v1::Setting& setting : condition.settings())
      node.Add(setting.key(), FromJson(setting.value()));
  }
  return list;
}

Node MappingNode(const Message& section, const Field* field, const Message* usual) {
  const auto& fields = *section.GetReflection();
  const Field* value = EntryValueOf(field);
  const MappingRules& rules = RulesOfMapping(field);
  // Counts replace the usual ones as a whole.
  const bool is_whole = rules.is_counts || ShapeOf(field) == Shape::kDesign;
  Node mapping = Node::Mapping();
  for (int i = 0; i < fields.FieldSize(section, field); ++i) {
    const Message& entry = fields.GetRepeatedMessage(section, field, i);
    const Message* usual_entry =
        usual != nullptr && !is_whole ? FindEntry(*usual, field, EntryName(entry)) : nullptr;
    Node node = value == nullptr                  ? SectionNode(entry, usual_entry)
                : ShapeOf(value) == Shape::kValue ? ValueNode(GetValue(entry, value), value)
                                                  : FieldNode(entry, value, nullptr);
    if (usual_entry != nullptr &&
        (node.is_scalar() ? GetValue(entry, value) == GetValue(*usual_entry, value)
                          : node.items.empty())) {
      continue;
    }
    if (usual != nullptr && rules.has_every_name && node.text == "0") continue;
    mapping.Add(EntryName(entry), std::move(node));
  }
  return mapping;
}

Node ListNode(const Message& section, const Field* field, bool is_tidy) {
  const auto& fields = *section.GetReflection();
  Node list = Node::List();
  for (int i = 0; i < fields.FieldSize(section, field); ++i) {
    const Message& item = fields.GetRepeatedMessage(section, field, i);
    list.items.push_back(SectionNode(item, is_tidy ? Fresh(item).get() : nullptr));
  }
  return list;
}

Node RepeatedNode(const Message& section, const Field* field, const Message* usual) {
  const auto* type = field->message_type();
  if (type == v1::Axis::descriptor()) return SweepNode(static_cast<const v1::Experiment&>(section));
  if (type == v1::NamedCondition::descriptor())
    return ConditionsNode(static_cast<const v1::Experiment&>(section));
  if (ShapeOf(field) == Shape::kList) return ListNode(section, field, usual != nullptr);
  return MappingNode(section, field, usual);
}

Node FieldNode(const Message& section, const Field* field, const Message* usual) {
  const auto& fields = *section.GetReflection();
  if (field->is_repeated()) {
    if (fields.FieldSize(section, field) == 0) return {};
    Node node = RepeatedNode(section, field, usual);
    if (usual != nullptr && CompactJson(node) == CompactJson(RepeatedNode(*usual, field, usual)))
      return {};
    return node;
  }
  if (!fields.HasField(section, field)) return {};
  const bool is_usually_there = usual != nullptr && fields.HasField(*usual, field);
  if (ShapeOf(field) == Shape::kValue) {
    const Value value = GetValue(section, field);
    return is_usually_there && value == GetValue(*usual, field) ? Node() : ValueNode(value, field);
  }
  const Message& inner = fields.GetMessage(section, field);
  if (ShapeOf(field) == Shape::kFile) return FormOf(field)->Write(inner);
  Node node = SectionNode(inner, usual != nullptr ? Fresh(inner).get() : nullptr);
  return is_usually_there && node.items.empty() ? Node() : node;
}

Node SectionNode(const Message& section, const Message* usual) {
  const ModelSchema& schema = SchemaOf(section.GetDescriptor());
  Node node = Node::Mapping();
  for (const Field* field : KeysOf(section.GetDescriptor())) {
    Node value = FieldNode(section, field, schema.IsDerived(field, section) ? nullptr : usual);
    if (!value.is_null()) node.Add(NameOf(field), std::move(value));
  }
  return node;
}

}  // namespace

Node ExperimentNode(const v1::Experiment& experiment, Defaults defaults) {
  return SectionNode(experiment, defaults == Defaults::kWrite ? nullptr : Fresh(experiment).get());
}

Node SettingNode(const Message& settings, const Field* field) {
  const bool is_derived = SchemaOf(field).IsDerived(field, settings);
  return FieldNode(settings, field, is_derived ? nullptr : Fresh(settings).get());
}

}  // namespace input

std::string ExperimentJson(const v1::Experiment& experiment) {
  return input::IndentedJson(input::ExperimentNode(experiment, input::Defaults::kWrite));
}

std::string ExperimentYaml(const v1::Experiment& experiment) {
  input::Node node = input::ExperimentNode(experiment, input::Defaults::kLeaveOut);
  input::KeepGivenLength(experiment, node);
  std::string yaml = input::IndentedYaml(node);
  // JSON is YAML too, and may be far larger.
  return yaml.size() <= input::kMaxYamlBytes ? std::move(yaml) : input::IndentedJson(node);
}

}  // namespace deme
