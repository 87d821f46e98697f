#pragma once

#include <string>

#include "core/experiment/key_path.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

// As `ModelSchema::WhyUnused`.
std::string WhyUnused(const input::KeyPath& key, const v1::Evolution& settings);

}  // namespace deme::evolution
