#include "core/experiment/design.h"

#include <algorithm>
#include <span>

#include "absl/strings/str_join.h"
#include "core/experiment/canonical.h"
#include "core/experiment/design_parts.h"
#include "core/experiment/experiment_node.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/settings.h"
#include "core/model/registry.h"

namespace deme {
namespace {

using input::Setting;

absl::Status Validate(const v1::Model& model) {
  DEME_ASSIGN_OR_RETURN(const Simulator* simulator, SimulatorFor(model));
  return simulator->Validate(model);
}

std::string InheritedLabel(const input::KeyPath& key, const input::Message& settings) {
  if (key.shape() == input::Shape::kValue) {
    const std::optional<input::Value> value = input::ValueAt(key, settings);
    return value ? input::LabelOf(key, input::ValueNode(*value, key.field())) : "";
  }
  const input::Field* outermost = key.steps()[1].field;
  input::Node given = input::Node::Mapping();
  if (input::Node setting = input::SettingNode(settings, outermost); !setting.is_null()) {
    given.Add(input::NameOf(outermost), std::move(setting));
  }
  const input::Node* node = &given;
  for (const input::Step& step : std::span(key.steps()).subspan(1)) {
    node = node->Find(input::NameOf(step.field));
    if (node != nullptr && !step.name.empty()) node = node->Find(step.name);
    if (node != nullptr && step.index != input::Step::kWhole) {
      const size_t index = std::max(step.index, 0);
      node = index < node->items.size() ? &node->items[index] : nullptr;
    }
    if (node == nullptr) return key.shape() == input::Shape::kFile ? "none" : "default";
  }
  return input::LabelOf(key, *node);
}

// Places a model's error at the setting that brings it about, or else in the base experiment.
absl::Status Blame(const Design::Parts& parts, int64_t condition, std::span<const Setting> settings,
                   const absl::Status& error) {
  const std::string message = MessageOf(error);
  const size_t colon = message.find(": ");
  const std::string key = colon == std::string::npos ? "" : message.substr(0, colon);
  const std::string cause = colon == std::string::npos ? message : message.substr(colon + 2);
  for (size_t count = settings.size(); count > 0; --count) {
    v1::Model without = parts.base;
    if (ApplyAll(settings.first(count - 1), without).ok() && Validate(without) == error) continue;
    std::vector<std::string> values;
    for (const Setting& setting : settings) {
      values.push_back(absl::StrCat(setting.key.text(), " is ", input::Excerpt(setting.label)));
    }
    return settings[count - 1].place.Error(
        key, absl::StrCat(cause, " (in condition ", condition, ", where ",
                          absl::StrJoin(values, ", "), ")"));
  }
  return parts.places.RuleError(key, cause);
}

}  // namespace

Design::Design(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

const v1::Experiment& Design::experiment() const { return parts_->experiment; }
const Model& Design::model() const { return *parts_->model; }
int64_t Design::conditions() const { return parts_->conditions; }
const std::shared_ptr<const Parcel>& Design::parcel() const { return parts_->parcel; }
bool Design::runs_programs() const { return parts_->runs_programs; }
int64_t Design::TotalRuns() const { return parts_->total_runs; }
int64_t Design::TotalProgress() const { return parts_->total_progress; }
const std::string& Design::progress_unit() const { return parts_->progress_unit; }
const std::vector<std::string>& Design::columns() const { return parts_->columns; }

int64_t Design::Replicates(int64_t condition) const {
  const auto own = parts_->replicates_by_condition.find(condition);
  if (own != parts_->replicates_by_condition.end()) return own->second;
  return parts_->ListedReplicates(condition);
}

absl::StatusOr<v1::Model> Design::Settings(int64_t condition) const {
  DEME_ASSIGN_OR_RETURN(const auto settings, SharedSettings(condition));
  return *settings;
}

absl::StatusOr<std::shared_ptr<const v1::Model>> Design::SharedSettings(int64_t condition) const {
  if (condition < 0 || condition >= conditions()) {
    return absl::OutOfRangeError(absl::StrCat("there is no condition ", condition,
                                              "; they run from 0 to ", conditions() - 1));
  }
  DEME_ASSIGN_OR_RETURN(std::shared_ptr<const v1::Model> model, parts_->Built(condition));
  const bool is_noted = condition < std::ssize(parts_->is_valid);
  if (is_noted && parts_->is_valid[condition]) return model;
  if (const absl::Status valid = Validate(*model); !valid.ok()) {
    return Blame(*parts_, condition, parts_->SettingsOf(condition), valid);
  }
  if (is_noted) parts_->is_valid[condition] = true;
  return model;
}

bool Design::Varies(const std::string& key) const {
  const absl::StatusOr<input::KeyPath> path = input::KeyPath().Below(key, {});
  return path.ok() && std::ranges::any_of(parts_->column_keys, [&](const input::KeyPath& varied) {
           return varied.Overlaps(*path);
         });
}

std::vector<std::string> Design::Cells(int64_t condition) const {
  std::vector<std::string> cells;
  if (columns().size() > parts_->column_keys.size()) {
    cells.push_back(
        experiment().conditions(static_cast<int>(condition / parts_->combinations)).name());
  }
  const std::vector<Setting> settings = parts_->SettingsOf(condition);
  for (const input::KeyPath& key : parts_->column_keys) {
    const auto setting = std::ranges::find(settings, key, &Setting::key);
    if (setting != settings.end()) {
      cells.push_back(setting->label);
      continue;
    }
    // Only other conditions set this key, so show the value that this one is left with.
    const auto model = parts_->Built(condition);
    const v1::Model& left = model.ok() ? **model : parts_->base;
    cells.push_back(InheritedLabel(key, IsOfSearch(key) ? left.optimize() : SettingsIn(left)));
  }
  return cells;
}

}  // namespace deme
