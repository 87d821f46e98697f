#pragma once

// The series that a target can have: each species' population, and `total_population`.

#include <cstdint>
#include <string>
#include <vector>

#include "deme/v1/task.pb.h"

namespace deme {

std::vector<std::string> PopulationNames(const v1::Model& settings);

// NaN unless the stretch has a row for that day.
double PopulationOnDay(const v1::BlockTask& task, const v1::Stretch& stretch, int64_t run,
                       const std::string& name, int64_t day);

}  // namespace deme
