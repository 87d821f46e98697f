#include "core/model/registry.h"

#include <algorithm>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "core/base/refusal.h"
#include "core/math/float_mode.h"
#include "core/model/target.h"

namespace deme {
namespace {

using google::protobuf::FieldDescriptor;

const Model* ModelSetIn(const google::protobuf::Message& holder, bool wraps_another) {
  std::vector<const FieldDescriptor*> fields;
  holder.GetReflection()->ListFields(holder, &fields);
  for (const Model* model : AllModels()) {
    if (model->wraps_another == wraps_another &&
        std::ranges::count(fields, model->settings_type, &FieldDescriptor::message_type) > 0) {
      return model;
    }
  }
  return nullptr;
}

const Model& OutermostIn(const auto& holder) {
  static const std::map<std::string, Model> with_target = [] {
    std::map<std::string, Model> models;
    for (const Model* model : AllModels()) models.emplace(model->name, WithTarget(*model));
    return models;
  }();
  if (const Model* wrapper = ModelSetIn(holder, /*wraps_another=*/true)) return *wrapper;
  return holder.has_target() ? with_target.at(SubjectOf(holder).name) : SubjectOf(holder);
}

}  // namespace

const Model* FindSubject(const v1::Experiment& experiment) {
  return ModelSetIn(experiment, /*wraps_another=*/false);
}
const Model* FindSubject(const v1::Model& settings) {
  return ModelSetIn(settings, /*wraps_another=*/false);
}

const Model& SubjectOf(const v1::Experiment& experiment) { return *FindSubject(experiment); }
const Model& SubjectOf(const v1::Model& settings) { return *FindSubject(settings); }

const Model& ModelOf(const v1::Experiment& experiment) { return OutermostIn(experiment); }
const Model& ModelOf(const v1::Model& settings) { return OutermostIn(settings); }

const FieldDescriptor* SettingsField(const Model& model,
                                     const google::protobuf::Descriptor* holder) {
  std::vector<const FieldDescriptor*> fields;
  for (int i = 0; i < holder->field_count(); ++i) fields.push_back(holder->field(i));
  holder->file()->pool()->FindAllExtensions(holder, &fields);
  return *std::ranges::find(fields, model.settings_type, &FieldDescriptor::message_type);
}

absl::StatusOr<const Simulator*> SimulatorFor(const v1::Model& settings) {
  if (FindSubject(settings) != nullptr && settings.version() == 1)
    return &ModelOf(settings).simulator;
  return Refusal("model_version: this program does not have version ", settings.version(),
                 " of that model");
}

absl::StatusOr<v1::TaskResult> Execute(const v1::Task& task, Watch& watch) {
  const StandardFloatMode float_mode;
  DEME_ASSIGN_OR_RETURN(
      const Simulator* simulator,
      SimulatorFor(task.has_block() ? task.block().model() : task.piece().model()));
  if (!task.has_block()) return simulator->ComputePiece(task.piece(), watch);
  DEME_ASSIGN_OR_RETURN(v1::TaskResult result, simulator->Advance(task.block(), watch));
  // Beside finished runs, a failure is that of the run after them. Only a task with a budget has
  // such a result.
  const v1::Stretch& stretch = result.stretch();
  if (stretch.failure().empty() || !stretch.hashes().empty()) return result;
  return absl::OutOfRangeError(stretch.failure());
}

void TidyUpAfterWorkers() {
  for (const Model* model : AllModels()) {
    if (model->tidy_up != nullptr) model->tidy_up();
  }
}

absl::StatusOr<Measure> FindMeasure(const v1::Model& settings, const std::string& name) {
  std::vector<std::string> names;
  for (Measure& measure : ModelOf(settings).measures(settings)) {
    if (absl::EqualsIgnoreCase(measure.name, name)) return std::move(measure);
    names.push_back(std::move(measure.name));
  }
  if (const auto open = ModelOf(settings).open_measure; open && !name.empty()) return open(name);
  return Refusal("there is no measure `", name, "`; choose one of ", absl::StrJoin(names, ", "));
}

}  // namespace deme
