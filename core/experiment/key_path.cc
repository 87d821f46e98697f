#include "core/experiment/key_path.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/input_limits.h"
#include "core/experiment/schema.h"
#include "core/models/ecosystem/runs/species.h"

namespace deme::input {
namespace {

using google::protobuf::Descriptor;

bool IsEntry(const Descriptor* type) {
  return type != v1::Experiment::descriptor() && NameOf(type->field(0)) == "name";
}

size_t BuiltInRank(const std::string& name) {
  static const std::vector<v1::Ecosystem::Species> built_in = BuiltInSpecies();
  return std::ranges::find_if(built_in, [&](const auto& one) { return one.name() == name; }) -
         built_in.begin();
}

bool IsNumeral(const std::string& text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
}

// Empty if `name` can be part of a column's name, and tools read it as text in a cell.
std::string SpeciesNameFault(const std::string& name) {
  const auto is_allowed = [](char letter) { return absl::ascii_isalnum(letter) || letter == '_'; };
  if (name.size() > kMaxSpeciesNameBytes || !absl::ascii_isalpha(name[0]) ||
      !std::ranges::all_of(name, is_allowed)) {
    return absl::StrCat("a species' name starts with a letter and has at most ",
                        kMaxSpeciesNameBytes, " of a-z, 0-9 and _");
  }
  if (absl::StrContains(" na nan null none inf infinity true false ", " " + name + " ")) {
    return "tables would not read as text with this name for a species; choose another";
  }
  return "";
}

std::string UnknownKey(const std::string& name, const Descriptor* section) {
  std::vector<std::string> names;
  for (const Field* field : KeysOf(section)) names.push_back(NameOf(field));
  std::vector<std::string> elsewhere;
  for (const KeyInfo& key : ExperimentKeys()) {
    if (key.path == name || absl::EndsWith(key.path, "." + name)) elsewhere.push_back(key.path);
  }
  if (elsewhere.empty()) return Unknown("key", name, names);
  return absl::StrCat("unknown key here; did you mean ", ListOf(elsewhere, "or"), "?");
}

const Field* FindKey(const Descriptor* section, const std::string& name) {
  const Field* field = section->FindFieldByName(name == "color" ? "colour" : name);
  return field == section->field(0) && IsEntry(section) ? nullptr : field;
}

}  // namespace

Shape ShapeOf(const Field* field) {
  const Descriptor* type = field->message_type();
  if (type == nullptr) return Shape::kValue;
  if (type == v1::Axis::descriptor() || type == v1::NamedCondition::descriptor() ||
      type == v1::Sample::Factor::descriptor()) {
    return Shape::kDesign;
  }
  if (type == v1::Creature::descriptor() || type == v1::Body::descriptor() ||
      type == v1::World::descriptor()) {
    return Shape::kFile;
  }
  if (!field->is_repeated()) return Shape::kSection;
  return RulesOf(field).form() == v1::Key::MAPPING ? Shape::kMapping : Shape::kList;
}

std::string NameOf(const Field* field) { return std::string(field->name()); }

const v1::Key& RulesOf(const Field* field) { return field->options().GetExtension(v1::key); }

std::vector<const Field*> KeysOf(const Descriptor* section) {
  std::vector<const Field*> keys;
  for (int i = IsEntry(section) ? 1 : 0; i < section->field_count(); ++i) {
    keys.push_back(section->field(i));
  }
  return keys;
}

const Field* EntryValueOf(const Field* mapping) {
  return mapping->message_type()->FindFieldByName("value");
}

bool NameBefore(const std::string& a, const std::string& b) {
  if (a == b) return false;
  const auto rank = [](const std::string& name) {
    return std::tuple<size_t, size_t, const std::string&>(BuiltInRank(name),
                                                          IsNumeral(name) ? name.size() : 0, name);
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
      if (found == nullptr) return refuse(UnknownKey(name, type));
      child.steps.push_back({found});
      name = NameOf(found);
      break;
    }
    case Shape::kList:
      if (!is_number) return Item(Step::kEvery).Child(typed, place);
      if (number >= RulesOf(field()).max_items()) return refuse("the list has no such item");
      return Item(static_cast<int>(number));
    case Shape::kMapping:
      if (field()->containing_type() == v1::Experiment::descriptor()) {
        if (!is_number) return refuse("expected a condition's number, counted from 0");
        name = std::to_string(number);
      } else if (const std::string fault = SpeciesNameFault(name); !fault.empty()) {
        return refuse(fault);
      }
      child.steps.back().name = name;
      if (const Field* value = EntryValueOf(field())) child.steps.push_back({value});
      break;
    case Shape::kDesign:
      child.steps.back().name = JoinKey(child.steps.back().name, name);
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

bool KeyPath::operator<(const KeyPath& other) const {
  return std::ranges::lexicographical_compare(steps(), other.steps(),
                                              [](const Step& a, const Step& b) {
                                                if (a.field != b.field)
                                                  return a.field->number() < b.field->number();
                                                if (a.index != b.index) return a.index < b.index;
                                                if (a.name.empty() || b.name.empty())
                                                  return !b.name.empty();
                                                return NameBefore(a.name, b.name);
                                              });
}

}  // namespace deme::input
