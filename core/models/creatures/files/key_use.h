#pragma once

#include <string>

#include "core/base/status.h"
#include "core/experiment/model_schema.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

// As `ModelSchema::WhyUnused`.
std::string WhyUnused(const input::KeyPath& key, const v1::Evolution& settings);

// Refuses a design that would compare a search that keeps its body with one that changes it.
absl::Status CheckOneProblem(input::Draft& draft);

}  // namespace deme::evolution
