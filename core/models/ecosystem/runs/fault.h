#pragma once

#include <cstdint>
#include <string>

#include "core/base/refusal.h"
#include "core/models/ecosystem/simulation/rules.h"

// How settings are refused. `key` is dotted, and below `ecosystem`.
namespace deme::ecosystem {

inline constexpr char kNoSuchSpecies[] =
    "there is no such species; define it under ecosystem.species";

template <typename... Parts>
absl::Status Fault(const std::string& key, const Parts&... parts) {
  return Refusal("ecosystem.", key, ": ", parts...);
}

inline absl::Status TooMany(const std::string& key, uint64_t creatures) {
  return Fault(key, creatures, " creatures are more than the limit of ", kMaxCreatures);
}

}  // namespace deme::ecosystem
