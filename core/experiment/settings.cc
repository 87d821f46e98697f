#include "core/experiment/settings.h"

#include "core/experiment/model_schema.h"
#include "core/experiment/target_keys.h"
#include "core/model/registry.h"

namespace deme {
namespace {

using input::Message;

const Message& SettingsIn(const Model& model, const Message& holder) {
  return holder.GetReflection()->GetMessage(holder, SettingsField(model, holder.GetDescriptor()));
}

Message& MutableSettingsIn(const Model& model, Message& holder) {
  return *holder.GetReflection()->MutableMessage(&holder,
                                                 SettingsField(model, holder.GetDescriptor()));
}

void CopySettings(const auto& from, auto& to) {
  MutableSettingsIn(SubjectOf(from), to).CopyFrom(SettingsIn(SubjectOf(from), from));
  if (from.has_optimize()) *to.mutable_optimize() = from.optimize();
  if (from.has_target()) *to.mutable_target() = from.target();
}

// Null if there is none.
const input::Field* LengthField(const Message& settings) {
  const auto* type = settings.GetDescriptor();
  return type->FindFieldByName(input::SchemaOf(type).length_key());
}

void SetLengthField(int64_t last_step, Message& settings) {
  if (const input::Field* length = LengthField(settings)) {
    input::SetValue(settings, length, static_cast<uint64_t>(last_step));
  }
}

}  // namespace

const Message& SettingsIn(const v1::Experiment& experiment) {
  return SettingsIn(SubjectOf(experiment), experiment);
}

const Message& SettingsIn(const v1::Model& settings) {
  return SettingsIn(SubjectOf(settings), settings);
}

Message& MutableSettingsIn(v1::Experiment& experiment) {
  return MutableSettingsIn(SubjectOf(experiment), experiment);
}

Message& MutableSettingsIn(v1::Model& settings) {
  return MutableSettingsIn(SubjectOf(settings), settings);
}

v1::Model BaseSettings(const v1::Experiment& experiment) {
  v1::Model settings;
  settings.set_version(experiment.model_version());
  CopySettings(experiment, settings);
  return settings;
}

v1::Experiment ExperimentWith(const v1::Model& settings) {
  v1::Experiment experiment;
  experiment.set_model_version(settings.version());
  CopySettings(settings, experiment);
  input::RestoreTargetKeys(experiment);
  return experiment;
}

std::string LengthKey(const Model& model) {
  const std::string& key = model.schema.length_key();
  return key.empty() ? "" : input::JoinKey(model.name, key);
}

int64_t LengthOf(const v1::Model& settings) {
  const Message& own = SettingsIn(ModelOf(settings), settings);
  const input::Field* length = LengthField(own);
  if (length == nullptr) return ModelOf(settings).simulator.Shape(settings, {}).last_step;
  return static_cast<int64_t>(std::get<uint64_t>(input::GetValue(own, length)));
}

void SetLength(int64_t last_step, v1::Model& settings) {
  SetLengthField(last_step, MutableSettingsIn(ModelOf(settings), settings));
}

void SetLength(int64_t last_step, v1::Experiment& experiment) {
  SetLengthField(last_step, MutableSettingsIn(ModelOf(experiment), experiment));
}

}  // namespace deme
