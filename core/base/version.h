#pragma once

#include <cstdint>
#include <string>

namespace deme {

// Of the conversation between workers and the coordinator.
inline constexpr uint32_t kProtocolVersion = 2;

std::string ProgramVersion();

}  // namespace deme
