#pragma once

#include "core/experiment/formats/node.h"
#include "deme/v1/experiment.pb.h"

namespace deme::input {

enum class Defaults { kWrite, kLeaveOut };

// An experiment as a file has it. Takes any message: what is wrong with it is for the reader to
// say.
Node ExperimentNode(const v1::Experiment& experiment, Defaults defaults);

// A model's keys, without those that have their default.
Node SettingsNode(const google::protobuf::Message& settings);

}  // namespace deme::input
