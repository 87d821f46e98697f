#pragma once

// Long work runs without the GIL, and still hears Ctrl-C.

#include <nanobind/nanobind.h>

#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <optional>
#include <thread>

#include "core/math/watch.h"
#include "python/native/errors.h"

namespace deme::python {

// For any function that is written in Python, since that may give up the GIL.
nanobind::object CallPython(nanobind::handle function, const nanobind::tuple& arguments);

// Gives up the GIL for as long as it lasts. Any thread may ask `Pulse`, which turns false once
// Python has raised an exception, as it does for Ctrl-C.
class Unlocked final : public Watch {
 public:
  Unlocked();
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() override;

  bool Pulse() override;
  // Calls it with the GIL, unless an exception has been raised. For the thread that made this.
  void WithGil(const std::function<void()>& call);

  const std::exception_ptr& raised() const { return raised_; }

 private:
  const std::thread::id caller_ = std::this_thread::get_id();
  PyThreadState* state_;
  std::chrono::steady_clock::time_point last_look_ = std::chrono::steady_clock::now();
  std::exception_ptr raised_;
  std::atomic<bool> is_wanted_ = true;
};

// The value of `work(Unlocked&)`, which gives a status or a `StatusOr`. Throws what Python raised
// meanwhile, or else the work's error.
template <typename Work>
auto WithoutGil(const Work& work) {
  std::optional<Unlocked> unlocked(std::in_place);
  auto result = work(*unlocked);
  const std::exception_ptr raised = unlocked->raised();
  unlocked.reset();
  if (raised) std::rethrow_exception(raised);
  return Take(std::move(result));
}

}  // namespace deme::python
