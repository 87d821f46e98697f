#pragma once

#include <string_view>

#include "core/math/course_hash.h"

namespace deme {

// What every saved state and stored record carries, so that damage is noticed.
inline CourseHash Checksum(std::string_view bytes) {
  CourseHash checksum;
  checksum.Add(bytes);
  return checksum;
}

}  // namespace deme
