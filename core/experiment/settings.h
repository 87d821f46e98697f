#pragma once

// A model's settings, whichever model it is. All of these require one that the program has.

#include <cstdint>
#include <string>

#include "core/model/model.h"
#include "deme/v1/experiment.pb.h"

namespace deme {

// The subject's own message.
const google::protobuf::Message& SettingsIn(const v1::Experiment& experiment);
const google::protobuf::Message& SettingsIn(const v1::Model& settings);
google::protobuf::Message& MutableSettingsIn(v1::Experiment& experiment);
google::protobuf::Message& MutableSettingsIn(v1::Model& settings);

// What the conditions of an experiment start from.
v1::Model BaseSettings(const v1::Experiment& experiment);
// An experiment with nothing but these settings and their version.
v1::Experiment ExperimentWith(const v1::Model& settings);

// Such as "ecosystem.days". Empty if the model's runs have no length that can be set.
std::string LengthKey(const Model& model);
// A run's last step. Without a length key the simulator says it, and needs valid settings.
int64_t LengthOf(const v1::Model& settings);
// Does nothing without a length key.
void SetLength(int64_t last_step, v1::Model& settings);
void SetLength(int64_t last_step, v1::Experiment& experiment);

}  // namespace deme
