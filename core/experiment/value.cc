#include "core/experiment/value.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/time/time.h"
#include "core/base/unicode.h"
#include "core/experiment/formats/decimal.h"
#include "core/experiment/formats/document.h"
#include "core/experiment/formats/node_text.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/input_limits.h"
#include "core/experiment/model_schema.h"

namespace deme::input {
namespace {

// JavaScript and many JSON libraries round whole numbers beyond this.
constexpr uint64_t kLargestExactNumber = uint64_t{1} << 53;

std::string BoundsText(const v1::Key& rules) {
  if (rules.has_min() && rules.has_max()) {
    return absl::StrCat("from ", PlainText(rules.min()), " to ", PlainText(rules.max()));
  }
  std::string text = rules.has_min() ? "at least " + PlainText(rules.min()) : "finite";
  if (rules.has_above()) text = "above " + PlainText(rules.above());
  return rules.has_max() ? text + " and at most " + PlainText(rules.max()) : text;
}

absl::StatusOr<double> ReadSeconds(const Node& node, const std::string& key) {
  const std::string compact =
      absl::StrReplaceAll(absl::AsciiStrToLower(node.text), {{" ", ""},
                                                             {"days", "d"},
                                                             {"day", "d"},
                                                             {"hours", "h"},
                                                             {"hour", "h"},
                                                             {"minutes", "m"},
                                                             {"minute", "m"},
                                                             {"min", "m"},
                                                             {"seconds", "s"},
                                                             {"second", "s"},
                                                             {"sec", "s"}});
  const size_t day_mark = compact.find('d');
  const bool has_days = day_mark != std::string::npos;
  const std::string rest = has_days ? compact.substr(day_mark + 1) : compact;
  absl::Duration days;
  absl::Duration time;
  if (compact.size() > kMaxTextBytes ||
      (has_days && !absl::ParseDuration(compact.substr(0, day_mark) + "h", &days)) ||
      (!(has_days && rest.empty()) && !absl::ParseDuration(rest, &time))) {
    return node.place.Error(
        key, "expected a time such as 90s, 10m, 1h30m or 2d, but found " + node.Describe());
  }
  return absl::ToDoubleSeconds(24 * days + time);
}

absl::StatusOr<Value> ReadReal(const Node& node, const v1::Key& rules, const std::string& key) {
  double number = 0;
  if (rules.form() == v1::Key::DURATION && !Decimal::Parse(node.text)) {
    DEME_ASSIGN_OR_RETURN(number, ReadSeconds(node, key));
  } else {
    DEME_ASSIGN_OR_RETURN(const Decimal decimal, ReadDecimal(node, key));
    number = decimal.ToDouble().value_or(NAN);
  }
  if (!std::isfinite(number) || (rules.has_min() && number < rules.min()) ||
      (rules.has_above() && number <= rules.above()) || (rules.has_max() && number > rules.max())) {
    return node.place.Error(
        key, absl::StrCat("must be ", BoundsText(rules), ", but is ", node.Describe()));
  }
  // No setting tells -0 from 0.
  return Value(number == 0 ? 0.0 : number);
}

absl::StatusOr<Value> ReadCount(const Node& node, const Field* field, const std::string& key) {
  const v1::Key& rules = RulesOf(field);
  uint64_t max = field->cpp_type() == Field::CPPTYPE_UINT32 ? std::numeric_limits<uint32_t>::max()
                                                            : std::numeric_limits<uint64_t>::max();
  if (rules.has_max()) max = static_cast<uint64_t>(rules.max());
  DEME_ASSIGN_OR_RETURN(const uint64_t count,
                        ReadWhole(node, key, static_cast<uint64_t>(rules.min()), max));
  return Value(count);
}

absl::StatusOr<Value> ReadTruth(const Node& node, const std::string& key) {
  const std::string word = PlainName(node.text);
  if (word == "true" || word == "yes" || word == "on" || word == "1") return Value(uint64_t{1});
  if (word == "false" || word == "no" || word == "off" || word == "0") return Value(uint64_t{0});
  return node.place.Error(key, "expected `true` or `false`, but found " + node.Describe());
}

absl::StatusOr<Value> ReadChoice(const Node& node, const Field* field, const std::string& key) {
  const std::string word = PlainName(node.text);
  if (const auto* choice = field->enum_type()->FindValueByName(absl::AsciiStrToUpper(word))) {
    return Value(static_cast<uint64_t>(choice->number()));
  }
  return node.place.Error(key, absl::StrCat("expected ", ListOf(ChoicesOf(field), "or"),
                                            ", but found ", node.Describe()));
}

absl::StatusOr<Value> ReadColour(const Node& node, const std::string& key) {
  std::string digits = PlainName(node.text);
  if (digits.starts_with('#')) digits.erase(0, 1);
  if (digits.size() == 3 && node.text.starts_with('#')) {
    digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
  }
  if (digits.size() != 6 || !std::ranges::all_of(digits, absl::ascii_isxdigit)) {
    return node.place.Error(
        key, "expected a colour such as \"#50b6c9\", in quotes, but found " + node.Describe());
  }
  return Value("#" + digits);
}

absl::StatusOr<Value> ReadText(const Node& node, const v1::Key& rules, const std::string& key) {
  if (!node.is_scalar())
    return node.place.Error(key, "expected text, but found " + node.Describe());
  const size_t most = rules.has_max() ? static_cast<size_t>(rules.max()) : kMaxTextBytes;
  if (node.text.size() > most || !IsUtf8(node.text) || absl::StrContains(node.text, '\0')) {
    return node.place.Error(key, absl::StrCat("must be UTF-8 text of at most ", most, " bytes"));
  }
  return Value(node.text);
}

Node NumberNode(std::string text, bool is_whole) {
  if (!is_whole && text.find_first_of(".e") == std::string::npos) text += ".0";
  return Node::Literal(std::move(text));
}

absl::StatusOr<Node> ReadAnyValue(const Node& node, const std::string& key) {
  if (node.is_list()) {
    Node list = Node::List();
    for (const Node& item : node.items) {
      DEME_ASSIGN_OR_RETURN(list.items.emplace_back(), ReadAnyValue(item, key));
    }
    return list;
  }
  if (!node.is_scalar()) {
    return node.place.Error(
        key, "expected a number, text, `true`, `false` or a list, but found " + node.Describe());
  }
  if (!IsUtf8(node.text) || absl::StrContains(node.text, '\0')) {
    return node.place.Error(key, "must be UTF-8 text");
  }
  if (node.is_string) return Node::String(node.text);
  const std::string word = absl::AsciiStrToLower(node.text);
  if (word == "true" || word == "false") return Node::Literal(word);
  const std::optional<Decimal> number = Decimal::Parse(node.text);
  if (number ? !number->ToDouble() : word == ".inf" || word == "-.inf" || word == ".nan") {
    return node.place.Error(key, "must be finite, but is " + node.Describe());
  }
  return number ? NumberNode(number->Text(), IsWrittenWhole(node)) : Node::String(node.text);
}

absl::StatusOr<Value> ReadNames(const Node& list, const v1::Key& rules, const std::string& key) {
  std::string names;
  for (const Node& item : list.items) {
    DEME_RETURN_IF_ERROR(ReadText(item, rules, key).status());
    absl::StrAppend(&names, names.empty() ? "" : ", ", item.text);
  }
  return ReadText({.kind = Node::Kind::kScalar, .place = list.place, .text = names}, rules, key);
}

absl::StatusOr<Value> ReadString(const Node& node, const Field* field, const std::string& key) {
  if (RulesOf(field).form() == v1::Key::NAMES && node.is_list())
    return ReadNames(node, RulesOf(field), key);
  if (HoldsAnyValue(field)) {
    DEME_ASSIGN_OR_RETURN(const Node canonical, ReadAnyValue(node, key));
    return Value(CompactJson(canonical));
  }
  if (RulesOf(field).form() == v1::Key::COLOUR) return ReadColour(node, key);
  const std::vector<std::string> choices = ChoicesOf(field);
  if (choices.empty() || !node.is_scalar()) return ReadText(node, RulesOf(field), key);
  const auto choice = std::ranges::find(choices, PlainName(node.text), PlainName);
  if (choice != choices.end()) return Value(*choice);
  return node.place.Error(key, Unknown(NameOf(field), node.text, choices));
}

}  // namespace

absl::StatusOr<Value> ReadValue(const Node& node, const Field* field, const std::string& key) {
  switch (field->cpp_type()) {
    case Field::CPPTYPE_DOUBLE:
      return ReadReal(node, RulesOf(field), key);
    case Field::CPPTYPE_BOOL:
      return ReadTruth(node, key);
    case Field::CPPTYPE_ENUM:
      return ReadChoice(node, field, key);
    case Field::CPPTYPE_STRING:
      return ReadString(node, field, key);
    default:
      return ReadCount(node, field, key);
  }
}

Node ValueNode(const Value& value, const Field* field) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    return HoldsAnyValue(field) ? ParseJson(*text, {}).value_or(Node()) : Node::String(*text);
  }
  if (const auto* real = std::get_if<double>(&value)) return Node::Literal(PlainText(*real));
  const uint64_t number = std::get<uint64_t>(value);
  if (field->cpp_type() == Field::CPPTYPE_BOOL)
    return Node::Literal(number != 0 ? "true" : "false");
  if (const auto* choices = field->enum_type()) {
    return Node::String(
        absl::AsciiStrToLower(choices->FindValueByNumber(static_cast<int>(number))->name()));
  }
  return number > kLargestExactNumber ? Node::String(std::to_string(number)) : Node::Whole(number);
}

Value DefaultValue(const Field* field) {
  auto* factory = google::protobuf::MessageFactory::generated_factory();
  return GetValue(*factory->GetPrototype(field->containing_type()), field);
}

Value GetValue(const Message& message, const Field* field) {
  const auto& fields = *message.GetReflection();
  switch (field->cpp_type()) {
    case Field::CPPTYPE_DOUBLE:
      return fields.GetDouble(message, field);
    case Field::CPPTYPE_BOOL:
      return uint64_t{fields.GetBool(message, field)};
    case Field::CPPTYPE_ENUM:
      return static_cast<uint64_t>(fields.GetEnumValue(message, field));
    case Field::CPPTYPE_STRING:
      return fields.GetString(message, field);
    case Field::CPPTYPE_UINT32:
      return uint64_t{fields.GetUInt32(message, field)};
    default:
      return uint64_t{fields.GetUInt64(message, field)};
  }
}

void SetValue(Message& message, const Field* field, const Value& value) {
  const auto& fields = *message.GetReflection();
  switch (field->cpp_type()) {
    case Field::CPPTYPE_DOUBLE:
      return fields.SetDouble(&message, field, std::get<double>(value));
    case Field::CPPTYPE_BOOL:
      return fields.SetBool(&message, field, std::get<uint64_t>(value) != 0);
    case Field::CPPTYPE_ENUM:
      return fields.SetEnumValue(&message, field, static_cast<int>(std::get<uint64_t>(value)));
    case Field::CPPTYPE_STRING:
      return fields.SetString(&message, field, std::get<std::string>(value));
    case Field::CPPTYPE_UINT32:
      return fields.SetUInt32(&message, field, static_cast<uint32_t>(std::get<uint64_t>(value)));
    default:
      return fields.SetUInt64(&message, field, std::get<uint64_t>(value));
  }
}

bool HoldsAnyValue(const Field* field) { return SchemaOf(field).HoldsAnyValue(field); }

Value NumberValue(double number, bool is_whole, const Field* field) {
  if (HoldsAnyValue(field)) return NumberNode(PlainText(number), is_whole).text;
  return IsWholeNumber(field) ? Value(static_cast<uint64_t>(number)) : Value(number);
}

bool IsWrittenWhole(const Node& node) {
  const std::optional<Decimal> number = Decimal::Parse(node.text);
  return number && number->is_whole() && !node.is_string && !absl::StrContains(node.text, '.');
}

bool IsWholeNumber(const Field* field) {
  return field->cpp_type() == Field::CPPTYPE_UINT32 || field->cpp_type() == Field::CPPTYPE_UINT64;
}

bool IsNumber(const Field* field) {
  return IsWholeNumber(field) || field->cpp_type() == Field::CPPTYPE_DOUBLE;
}

std::vector<std::string> ChoicesOf(const Field* field) {
  const auto* type = field->enum_type();
  if (type == nullptr) return SchemaOf(field).ChoicesOf(field);
  std::vector<std::string> choices;
  for (int i = 0; i < type->value_count(); ++i) {
    choices.push_back(absl::AsciiStrToLower(type->value(i)->name()));
  }
  return choices;
}

}  // namespace deme::input
