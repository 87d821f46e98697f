#pragma once

// Finds the model that settings belong to, so that shared code never has to ask which it is.

#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/model/model.h"
#include "deme/v1/task.pb.h"

namespace deme {

// Each program links one definition of this list. deme's is in core/models/registry.cc.
const std::vector<const Model*>& AllModels();

// The model that it is about, whose keys designs vary. Null if this program knows none of its.
const Model* FindSubject(const v1::Experiment& experiment);
const Model* FindSubject(const v1::Model& settings);

// These require a message that a `Design` has made.
const Model& SubjectOf(const v1::Experiment& experiment);
const Model& SubjectOf(const v1::Model& settings);
// The model whose runs it asks for: that, or one that wraps it, as with `optimize` or `target`.
const Model& ModelOf(const v1::Experiment& experiment);
const Model& ModelOf(const v1::Model& settings);

// The field or extension of `v1::Experiment` or `v1::Model` that holds the model's settings.
const google::protobuf::FieldDescriptor* SettingsField(const Model& model,
                                                       const google::protobuf::Descriptor* holder);

// Fails if `settings` is of a kind or version that this program does not have.
absl::StatusOr<const Simulator*> SimulatorFor(const v1::Model& settings);

// Computes any task on this thread, in the standard floating-point mode.
absl::StatusOr<v1::TaskResult> Execute(const v1::Task& task, Watch& watch);

// Clears away what a worker that was killed has left on this machine.
void TidyUpAfterWorkers();

// Ignores letter case. Fails with INVALID_ARGUMENT, naming the measures that exist. Where runs name
// their own measures, any other name is taken as it is.
absl::StatusOr<Measure> FindMeasure(const v1::Model& settings, const std::string& name);

}  // namespace deme
