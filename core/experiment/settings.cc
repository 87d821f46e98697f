#include "core/experiment/settings.h"

#include "core/experiment/model_schema.h"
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
  return SettingsIn(ModelOf(experiment), experiment);
}

const Message& SettingsIn(const v1::Model& settings) {
  return SettingsIn(ModelOf(settings), settings);
}

Message& MutableSettingsIn(v1::Experiment& experiment) {
  return MutableSettingsIn(ModelOf(experiment), experiment);
}

Message& MutableSettingsIn(v1::Model& settings) {
  return MutableSettingsIn(ModelOf(settings), settings);
}

v1::Model BaseSettings(const v1::Experiment& experiment) {
  v1::Model settings;
  settings.set_version(experiment.model_version());
  MutableSettingsIn(ModelOf(experiment), settings).CopyFrom(SettingsIn(experiment));
  return settings;
}

v1::Experiment ExperimentWith(const v1::Model& settings) {
  v1::Experiment experiment;
  experiment.set_model_version(settings.version());
  MutableSettingsIn(ModelOf(settings), experiment).CopyFrom(SettingsIn(settings));
  return experiment;
}

std::string LengthKey(const Model& model) {
  const std::string& key = model.schema.length_key();
  return key.empty() ? "" : input::JoinKey(model.name, key);
}

int64_t LengthOf(const v1::Model& settings) {
  const Message& own = SettingsIn(settings);
  const input::Field* length = LengthField(own);
  if (length == nullptr) return ModelOf(settings).simulator.Shape(settings, {}).last_step;
  return static_cast<int64_t>(std::get<uint64_t>(input::GetValue(own, length)));
}

void SetLength(int64_t last_step, v1::Model& settings) {
  SetLengthField(last_step, MutableSettingsIn(settings));
}

void SetLength(int64_t last_step, v1::Experiment& experiment) {
  SetLengthField(last_step, MutableSettingsIn(experiment));
}

}  // namespace deme
