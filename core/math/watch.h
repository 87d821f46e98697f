#pragma once

#include <cstdint>

namespace deme {

// How a computation, which has no clock, hears from whoever runs it. This base never interrupts.
class Watch {
 public:
  virtual ~Watch() = default;

  // A sign of life, due at least every 50 ms of work and cheap enough for every 10 µs. False means
  // that the result is no longer wanted: give up at once.
  virtual bool Pulse() { return true; }

  // Whether the task's time budget has passed. Asked between steps or runs.
  virtual bool BudgetSpent() { return false; }

  // Adds to the task's progress, in the unit of `JobStatus.done`.
  virtual void AddDone(int64_t /*amount*/) {}

  // Adds processor time that another process has spent on the task.
  virtual void AddCpuSeconds(double /*seconds*/) {}
};

}  // namespace deme
