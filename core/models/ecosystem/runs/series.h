#pragma once

// The series that a target can have: each species' population, and `total_population`.

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/target_course.h"

namespace deme {

std::vector<std::string> PopulationNames(const v1::Model& settings);

// On the days that the stretch has rows for.
Course PopulationCourse(const v1::BlockTask& task, const v1::Stretch& stretch, int64_t run,
                        const std::string& name);

}  // namespace deme
