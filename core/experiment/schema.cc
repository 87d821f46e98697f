#include "core/experiment/schema.h"

#include "core/experiment/key_path.h"
#include "core/experiment/model_schema.h"
#include "core/experiment/value.h"

namespace deme {
namespace input {
namespace {

std::string TypeOfValue(const Field* field) {
  if (RulesOf(field).form() == v1::Key::DURATION) return "duration";
  if (RulesOf(field).form() == v1::Key::COLOUR) return "colour";
  if (HoldsAnyValue(field)) return "any";
  if (IsNumber(field)) return IsWholeNumber(field) ? "integer" : "number";
  if (!ChoicesOf(field).empty()) return "choice";
  return field->cpp_type() == Field::CPPTYPE_BOOL ? "boolean" : "text";
}

std::string TypeOf(const Field* field) {
  switch (ShapeOf(field)) {
    case Shape::kSection:
      return "section";
    case Shape::kFile:
      // Some that a model reads for itself are lists.
      return RulesOf(field).has_max_items() ? "list" : "file";
    case Shape::kValue:
      return TypeOfValue(field);
    default:
      return ShapeOf(field) == Shape::kList ||
                     field->message_type() == v1::NamedCondition::descriptor()
                 ? "list"
                 : "mapping";
  }
}

KeyInfo Describe(const Field* field, const std::string& path) {
  const v1::Key& rules = RulesOf(field);
  KeyInfo key{.path = path, .type = TypeOf(field), .choices = ChoicesOf(field), .doc = rules.doc()};
  if (field->has_default_value()) key.default_value = ValueNode(DefaultValue(field), field).text;
  key.formerly = rules.formerly();
  if (rules.has_min() || IsWholeNumber(field)) key.min = rules.min();
  if (rules.has_max() && IsNumber(field)) key.max = rules.max();
  if (rules.has_above()) key.above = rules.above();
  if (rules.has_max_items()) key.max_items = static_cast<int>(rules.max_items());
  return key;
}

void AddKeys(const google::protobuf::Descriptor* section, const std::string& outer,
             std::vector<KeyInfo>& keys) {
  for (const Field* field : KeysOf(section)) {
    const std::string path = JoinKey(outer, NameOf(field));
    keys.push_back(Describe(field, path));
    const Shape shape = ShapeOf(field);
    if (shape == Shape::kSection) AddKeys(field->message_type(), path, keys);
    if (shape == Shape::kList) AddKeys(field->message_type(), path + ".<n>", keys);
    if (shape != Shape::kMapping) continue;
    const std::string entry = absl::StrCat(path, ".<", RulesOfMapping(field).noun, ">");
    if (const Field* value = EntryValueOf(field)) {
      keys.push_back(Describe(value, entry));
    } else {
      AddKeys(field->message_type(), entry, keys);
    }
  }
}

}  // namespace
}  // namespace input

const std::vector<KeyInfo>& ExperimentKeys() {
  static const std::vector<KeyInfo> all = [] {
    std::vector<KeyInfo> keys;
    input::AddKeys(v1::Experiment::descriptor(), "", keys);
    return keys;
  }();
  return all;
}

}  // namespace deme
