#pragma once

// A program's series, as a target sees them. Their times are its series `time`, or the one named
// like the target's times, or else its steps.

#include <cstdint>
#include <string>

#include "core/base/status.h"
#include "core/model/target_course.h"
#include "core/models/program/protocol.h"

namespace deme::program {

// Makes the answer's dates count from the target's start. Gives OUT_OF_RANGE, with the remedy, if
// it lacks a series or a time that the target has.
absl::Status SuitToTarget(const v1::Target& target, Answer& answer);

// Of the series that the target calls `name`. Empty if the run has none.
Course CourseIn(const v1::PlainRecord& record, int64_t run, const v1::Target& target,
                const std::string& name);

// As `Model::series_course`.
Course SeriesCourse(const v1::BlockTask& task, const v1::Stretch& stretch, int64_t run,
                    const std::string& name);

}  // namespace deme::program
