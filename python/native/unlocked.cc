#include "python/native/unlocked.h"

#include <unistd.h>

#include "absl/cleanup/cleanup.h"

namespace deme::python {
namespace {

constexpr auto kLookInterval = std::chrono::milliseconds(50);

// An interpreter that is shutting down ends a daemon thread by unwinding it, which would abort the
// process. The thread waits for the end instead, as it does from Python 3.14 on.
void OrAwaitExit(const auto& enter_python) {
  absl::Cleanup await_exit = [] {
    while (true) pause();
  };
  enter_python();
  std::move(await_exit).Cancel();
}

void Relock(PyThreadState* state) {
  OrAwaitExit([state] { PyEval_RestoreThread(state); });
}

}  // namespace

nanobind::object CallPython(nanobind::handle function, const nanobind::tuple& arguments) {
  PyObject* result = nullptr;
  OrAwaitExit([&] { result = PyObject_CallObject(function.ptr(), arguments.ptr()); });
  if (result == nullptr) throw nanobind::python_error();
  return nanobind::steal(result);
}

Unlocked::Unlocked() : state_(PyEval_SaveThread()) {}

Unlocked::~Unlocked() { Relock(state_); }

bool Unlocked::Pulse() {
  if (std::this_thread::get_id() == caller_ &&
      std::chrono::steady_clock::now() - last_look_ >= kLookInterval) {
    WithGil([] {});
  }
  return is_wanted_;
}

void Unlocked::WithGil(const std::function<void()>& call) {
  if (!is_wanted_) return;
  Relock(state_);
  try {
    if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
    call();
  } catch (...) {
    raised_ = std::current_exception();
    is_wanted_ = false;
  }
  state_ = PyEval_SaveThread();
  last_look_ = std::chrono::steady_clock::now();
}

}  // namespace deme::python
