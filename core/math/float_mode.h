#pragma once

#include <cfenv>

namespace deme {

// While it lives, this thread rounds to nearest and keeps denormals, whatever a library or the
// program's parent has set. Every entry into a simulation holds one.
class StandardFloatMode {
 public:
  StandardFloatMode() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~StandardFloatMode() { std::fesetenv(&saved_); }

  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;

 private:
  std::fenv_t saved_{};
};

}  // namespace deme
