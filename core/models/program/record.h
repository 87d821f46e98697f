#pragma once

// A run is one step, and its answer is kept in the plain record. Unlike another model's, each of
// its series is whole and has a length of its own.

#include <span>
#include <string>

#include "core/base/status.h"
#include "core/model/measure.h"
#include "core/models/program/protocol.h"
#include "deme/v1/task.pb.h"

namespace deme::program {

// Fills in the stretch's record and hashes.
void RecordAnswers(std::span<const Answer> answers, v1::Stretch& stretch);

// As `Model::open_measure`.
Measure AnswerMeasure(const std::string& name);

// As `Simulator::CheckRecord`.
absl::Status CheckRecord(const v1::Stretch& stretch);

}  // namespace deme::program
