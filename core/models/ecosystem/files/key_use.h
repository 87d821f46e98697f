#pragma once

#include <string>

#include "core/experiment/key_path.h"
#include "deme/v1/ecosystem.pb.h"

namespace deme::ecosystem {

// As `ModelSchema::WhyUnused`.
std::string WhyUnused(const input::KeyPath& key, const v1::Ecosystem& settings);

}  // namespace deme::ecosystem
