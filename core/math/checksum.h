#pragma once

#include <memory>
#include <string_view>

#include "core/math/course_hash.h"

struct XXH3_state_s;

namespace deme {

// What every saved state and stored record carries, so that damage is noticed.
inline CourseHash Checksum(std::string_view bytes) {
  CourseHash checksum;
  checksum.Add(bytes);
  return checksum;
}

// The same, of bytes that come in parts.
class RunningChecksum {
 public:
  RunningChecksum();

  void Add(std::string_view bytes);
  CourseHash Finish() const;

 private:
  std::shared_ptr<XXH3_state_s> state_;
};

}  // namespace deme
