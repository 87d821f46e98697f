#pragma once

#include "core/experiment/formats/node.h"
#include "deme/v1/experiment.pb.h"

namespace deme::input {

enum class Defaults { kWrite, kLeaveOut };

// An experiment as a file has it. Takes any message: what is wrong with it is for the reader to
// say.
Node ExperimentNode(const v1::Experiment& experiment, Defaults defaults);

// One of a model's keys, without what has its default. Null if all of it has.
Node SettingNode(const google::protobuf::Message& settings,
                 const google::protobuf::FieldDescriptor* field);

}  // namespace deme::input
