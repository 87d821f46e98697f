#include "core/experiment/change.h"

#include <algorithm>
#include <span>

#include "core/experiment/model_schema.h"
#include "core/model/registry.h"

namespace deme::input {
namespace {

const Field* NameField(const Message& entry) { return entry.GetDescriptor()->field(0); }

// Of the first entry that is not before `name`.
int EntryPosition(const Message& section, const Field* mapping, const std::string& name) {
  const auto& fields = *section.GetReflection();
  int low = 0;
  for (int high = fields.FieldSize(section, mapping); low < high;) {
    const int middle = (low + high) / 2;
    if (NameBefore(mapping, EntryName(fields.GetRepeatedMessage(section, mapping, middle)), name)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

absl::StatusOr<Message*> MutableEntry(Message& section, const Step& step, const Change& change) {
  const auto& fields = *section.GetReflection();
  const int position = EntryPosition(section, step.field, step.name);
  const int size = fields.FieldSize(section, step.field);
  if (position < size) {
    Message* entry = fields.MutableRepeatedMessage(&section, step.field, position);
    if (EntryName(*entry) == step.name) return entry;
  }
  const v1::Key& rules = RulesOf(step.field);
  if (rules.has_max_items() && size >= static_cast<int>(rules.max_items())) {
    return change.place.Error(change.key.text(),
                              absl::StrCat("`", NameOf(step.field), "` may have at most ",
                                           rules.max_items(), " entries"));
  }
  Message* entry = fields.AddMessage(&section, step.field);
  SetValue(*entry, NameField(*entry), step.name);
  FillDefaults(*entry);
  for (int i = size; i > position; --i) fields.SwapElements(&section, step.field, i, i - 1);
  return entry;
}

Message& MutableSection(Message& section, const Field* field) {
  const bool is_new = !section.GetReflection()->HasField(section, field);
  Message& inner = *section.GetReflection()->MutableMessage(&section, field);
  if (is_new) FillDefaults(inner);
  return inner;
}

void ResetItems(Message& section, const Field* field, int items) {
  const auto& fields = *section.GetReflection();
  if (ShapeOf(field) == Shape::kMapping) {
    for (int i = 0; i < fields.FieldSize(section, field); ++i) {
      SetValue(*fields.MutableRepeatedMessage(&section, field, i), EntryValueOf(field),
               uint64_t{0});
    }
    return;
  }
  fields.ClearField(&section, field);
  for (int i = 0; i < items; ++i) FillDefaults(*fields.AddMessage(&section, field));
}

void Edit(const Change& change, Message& section, const Field* field) {
  const auto& fields = *section.GetReflection();
  if (const auto* value = std::get_if<Value>(&change.edit)) {
    SetValue(section, field, *value);
  } else if (const auto* file = std::get_if<Change::File>(&change.edit)) {
    fields.MutableMessage(&section, field)->CopyFrom(**file);
  } else if (const auto* reset = std::get_if<Change::Reset>(&change.edit)) {
    ResetItems(section, field, reset->items);
  } else if (std::holds_alternative<Change::Clear>(change.edit)) {
    fields.ClearField(&section, field);
  } else if (!field->is_repeated()) {
    MutableSection(section, field);
  }
  SchemaOf(field).Follow(field, section);
}

absl::Status ApplySteps(const Change& change, std::span<const Step> steps, Message& section) {
  if (steps.empty()) return absl::OkStatus();
  const Step& step = steps.front();
  const std::span<const Step> rest = steps.subspan(1);
  if (!step.name.empty()) {
    DEME_ASSIGN_OR_RETURN(Message * entry, MutableEntry(section, step, change));
    return ApplySteps(change, rest, *entry);
  }
  if (step.index == Step::kWhole) {
    if (!rest.empty()) return ApplySteps(change, rest, MutableSection(section, step.field));
    Edit(change, section, step.field);
    return absl::OkStatus();
  }
  const auto& fields = *section.GetReflection();
  const int size = fields.FieldSize(section, step.field);
  const int first = std::max(step.index, 0);
  if (first >= size) {
    return change.place.Error(change.key.text(),
                              absl::StrCat("`", NameOf(step.field), "` has no item ", first,
                                           "; it has ", size, ", counted from 0"));
  }
  for (int i = first; i < (step.index == Step::kEvery ? size : first + 1); ++i) {
    DEME_RETURN_IF_ERROR(
        ApplySteps(change, rest, *fields.MutableRepeatedMessage(&section, step.field, i)));
  }
  return absl::OkStatus();
}

std::span<const Step> StepsWithin(const KeyPath& key, const Message& section) {
  return std::span(key.steps())
      .subspan(section.GetDescriptor() == v1::Experiment::descriptor() ? 0 : 1);
}

}  // namespace

void FillDefaults(Message& section) {
  const auto* type = section.GetDescriptor();
  for (const Field* field : KeysOf(type)) {
    const Shape shape = ShapeOf(field);
    if (shape == Shape::kValue && field->has_default_value()) {
      SetValue(section, field, GetValue(section, field));
    }
    // Of an experiment's own sections, the others are there only if the user asks for them.
    if (shape == Shape::kSection && (type != v1::Experiment::descriptor() ||
                                     field->message_type() == v1::Record::descriptor())) {
      MutableSection(section, field);
    }
  }
  for (const Model* model : AllModels()) {
    if (model->settings_type == type) model->schema.AddDefaults(section);
  }
}

absl::Status Apply(const Change& change, Message& section) {
  return ApplySteps(change, StepsWithin(change.key, section), section);
}

std::optional<Value> ValueAt(const KeyPath& key, const Message& section) {
  const Message* at = &section;
  for (const Step& step : StepsWithin(key, section)) {
    const auto& fields = *at->GetReflection();
    if (!step.name.empty()) {
      at = FindEntry(*at, step.field, step.name);
    } else if (step.field->is_repeated()) {
      const int index = std::max(step.index, 0);
      if (index >= fields.FieldSize(*at, step.field)) break;
      at = &fields.GetRepeatedMessage(*at, step.field, index);
    } else if (!fields.HasField(*at, step.field)) {
      break;
    } else if (step.field->message_type() != nullptr) {
      at = &fields.GetMessage(*at, step.field);
    } else {
      return GetValue(*at, step.field);
    }
    if (at == nullptr) break;
  }
  return std::nullopt;
}

bool IsWholeAt(const KeyPath& key, const Message& section) {
  if (!HoldsAnyValue(key.field())) return IsWholeNumber(key.field());
  const std::optional<Value> value = ValueAt(key, section);
  return value && IsWrittenWhole(ValueNode(*value, key.field()));
}

std::string EntryName(const Message& entry) {
  return entry.GetReflection()->GetString(entry, NameField(entry));
}

const Message* FindEntry(const Message& section, const Field* mapping, const std::string& name) {
  const auto& fields = *section.GetReflection();
  const int position = EntryPosition(section, mapping, name);
  if (position == fields.FieldSize(section, mapping)) return nullptr;
  const Message& entry = fields.GetRepeatedMessage(section, mapping, position);
  return EntryName(entry) == name ? &entry : nullptr;
}

}  // namespace deme::input
