#pragma once

// Bytes followed by their checksum, by which anybody can tell that they are whole without reading
// them.

#include <optional>
#include <string>
#include <string_view>

#include "core/math/checksum.h"

namespace deme {

inline std::string WithSeal(std::string bytes) {
  bytes += Checksum(bytes).bytes();
  return bytes;
}

// Nothing if they are damaged.
inline std::optional<std::string_view> WithoutSeal(std::string_view sealed) {
  if (sealed.size() < CourseHash::kSize) return std::nullopt;
  const std::string_view bytes = sealed.substr(0, sealed.size() - CourseHash::kSize);
  return sealed.ends_with(Checksum(bytes).bytes()) ? std::optional(bytes) : std::nullopt;
}

}  // namespace deme
