#pragma once

#include <string>

#include "coordinator/scheduling/lease_book.h"

// Why a job that is queued or running does not move.
namespace deme {

struct Standstill {
  JobId job = 0;
  // Null while its plan is being made.
  const JobWork* work = nullptr;
  bool is_running = false;
  // While the coordinator checks a result of it.
  bool is_held = false;
  // Since its count of finished work last rose, and between the last two rises.
  double seconds = 0;
  double usual_seconds = 0;
};

// Empty if it does move. The text holds no time or count, so that it changes only with the cause.
std::string ReasonFor(const Standstill& standstill, const LeaseBook& book, double now);

}  // namespace deme
