#include "core/experiment/key_path.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/input_limits.h"
#include "core/experiment/model_schema.h"
#include "core/experiment/schema.h"
#include "core/experiment/unknown_key.h"
#include "core/model/registry.h"

namespace deme::input {
namespace {

using google::protobuf::Descriptor;

// An experiment's own keys, with this program's models in place of those that its message names.
std::vector<const Field*> TopKeys() {
  const Descriptor* experiment = v1::Experiment::descriptor();
  std::vector<const Field*> keys;
  bool has_models = false;
  for (int i = 0; i < experiment->field_count(); ++i) {
    if (v1::Model::descriptor()->FindFieldByName(experiment->field(i)->name()) == nullptr ||
        experiment->field(i)->message_type() == v1::Target::descriptor()) {
      keys.push_back(experiment->field(i));
    } else if (!std::exchange(has_models, true)) {
      for (const Model* model : AllModels()) keys.push_back(SettingsField(*model, experiment));
    }
  }
  return keys;
}

}  // namespace

Shape ShapeOf(const Field* field) {
  const Descriptor* type = field->message_type();
  if (type == nullptr) return Shape::kValue;
  if (type == v1::Axis::descriptor() || type == v1::NamedCondition::descriptor() ||
      type == v1::Sample::Factor::descriptor()) {
    return Shape::kDesign;
  }
  if (FormOf(field) != nullptr) return Shape::kFile;
  if (!field->is_repeated()) return Shape::kSection;
  return RulesOf(field).form() == v1::Key::MAPPING ? Shape::kMapping : Shape::kList;
}

std::string NameOf(const Field* field) {
  if (!field->is_extension()) return std::string(field->name());
  return (*std::ranges::find(AllModels(), field->message_type(), &Model::settings_type))->name;
}

const v1::Key& RulesOf(const Field* field) { return field->options().GetExtension(v1::key); }

std::vector<const Field*> KeysOf(const Descriptor* section) {
  static const std::vector<const Field*> top = TopKeys();
  if (section == v1::Experiment::descriptor()) return top;
  std::vector<const Field*> keys;
  for (int i = IsEntry(section) ? 1 : 0; i < section->field_count(); ++i) {
    keys.push_back(section->field(i));
  }
  return keys;
}

const Field* FindKey(const Descriptor* section, const std::string& name) {
  if (section == v1::Experiment::descriptor()) {
    const std::vector<const Field*> keys = KeysOf(section);
    const auto key = std::ranges::find(keys, name, NameOf);
    return key == keys.end() ? nullptr : *key;
  }
  const Field* field = section->FindFieldByName(name);
  if (field == nullptr) return name == "color" ? FindKey(section, "colour") : nullptr;
  return field->index() == 0 && IsEntry(section) ? nullptr : field;
}

const Field* EntryValueOf(const Field* mapping) {
  return mapping->message_type()->FindFieldByName("value");
}

bool NameBefore(const Field* mapping, const std::string& a, const std::string& b) {
  if (a == b) return false;
  const std::vector<std::string>& first = RulesOfMapping(mapping).first_names;
  const auto rank = [&](const std::string& name) {
    return std::tuple<size_t, size_t, const std::string&>(
        std::ranges::find(first, name) - first.begin(), IsNumeral(name) ? name.size() : 0, name);
  };
  return rank(a) < rank(b);
}

KeyPath::KeyPath() {
  static const auto root = std::make_shared<const Data>();
  data_ = root;
}

KeyPath KeyPath::Known(const std::string& dotted) { return *KeyPath().Below(dotted, {}); }

Shape KeyPath::shape() const {
  if (steps().empty()) return Shape::kSection;
  const Step& last = steps().back();
  const Shape whole = ShapeOf(last.field);
  const bool is_item = last.index != Step::kWhole || !last.name.empty();
  return is_item && whole != Shape::kDesign ? Shape::kSection : whole;
}

KeyPath KeyPath::Item(int index) const {
  Data item = *data_;
  item.steps.back().index = index;
  if (index != Step::kEvery) absl::StrAppend(&item.text, ".", index);
  return KeyPath(std::move(item));
}

KeyPath KeyPath::OfEveryItem() const {
  Data every = *data_;
  for (Step& step : every.steps) {
    if (step.index < 0 || &step == &every.steps.back()) continue;
    const std::string list = NameOf(step.field) + ".";
    absl::StrReplaceAll({{absl::StrCat(list, step.index, "."), list}}, &every.text);
    step.index = Step::kEvery;
  }
  return KeyPath(std::move(every));
}

absl::StatusOr<KeyPath> KeyPath::Below(const std::string& dotted, const Place& place) const {
  const std::vector<std::string> parts = absl::StrSplit(
      dotted.substr(0, kMaxTextBytes + 1), absl::ByAnyChar(".[]"), absl::SkipWhitespace());
  if (parts.empty() || dotted.size() > kMaxTextBytes) {
    return place.Error(text(), "expected a key, but found " + Quote(dotted));
  }
  if (absl::StrContains(dotted, ':')) {
    return place.Error(JoinKey(text(), Excerpt(dotted)), "put a space after the colon");
  }
  KeyPath key = *this;
  for (const std::string& part : parts) {
    DEME_ASSIGN_OR_RETURN(key, key.Child(part, place));
  }
  return key;
}

absl::StatusOr<KeyPath> KeyPath::Child(const std::string& typed, const Place& place) const {
  std::string name = PlainName(typed);
  const auto refuse = [&](const std::string& cause) {
    return place.Error(JoinKey(text(), Excerpt(typed)), cause);
  };
  uint32_t number = 0;
  const bool is_number = IsNumeral(name) && absl::SimpleAtoi(name, &number);
  Data child = *data_;
  switch (shape()) {
    case Shape::kSection: {
      const Descriptor* type =
          steps().empty() ? v1::Experiment::descriptor() : field()->message_type();
      const Field* found = FindKey(type, name);
      if (found == nullptr) return refuse(UnknownKey(name, *this));
      child.steps.push_back({found});
      name = NameOf(found);
      break;
    }
    case Shape::kList:
      if (!is_number) return Item(Step::kEvery).Child(typed, place);
      if (number >= RulesOf(field()).max_items()) return refuse("the list has no such item");
      return Item(static_cast<int>(number));
    case Shape::kMapping: {
      const absl::StatusOr<std::string> entry = SchemaOf(field()).ReadName(field(), typed);
      if (!entry.ok()) return refuse(MessageOf(entry.status()));
      child.steps.back().name = name = *entry;
      if (const Field* value = EntryValueOf(field())) child.steps.push_back({value});
      break;
    }
    case Shape::kDesign:
      child.steps.back().name = JoinKey(child.steps.back().name, typed);
      break;
    case Shape::kFile:
    case Shape::kValue:
      return refuse(absl::StrCat("`", text(), "` has no keys within it"));
  }
  child.text = JoinKey(child.text, name);
  return KeyPath(std::move(child));
}

bool KeyPath::IsWithin(const KeyPath& outer) const {
  return text() == outer.text() || absl::StartsWith(text(), outer.text() + ".");
}

bool KeyPath::Overlaps(const KeyPath& other) const {
  const auto may_meet = [](const Step& a, const Step& b) {
    return a.field == b.field && (a.index < 0 || b.index < 0 || a.index == b.index) &&
           (a.name.empty() || b.name.empty() || a.name == b.name);
  };
  const auto [mine, theirs] = std::ranges::mismatch(steps(), other.steps(), may_meet);
  return mine == steps().end() || theirs == other.steps().end();
}

bool KeyPath::operator<(const KeyPath& other) const {
  const auto before = [](const Step& a, const Step& b) {
    if (a.field != b.field) return a.field->number() < b.field->number();
    if (a.index != b.index) return a.index < b.index;
    if (a.name.empty() || b.name.empty()) return !b.name.empty();
    return NameBefore(a.field, a.name, b.name);
  };
  return std::ranges::lexicographical_compare(steps(), other.steps(), before);
}

}  // namespace deme::input
