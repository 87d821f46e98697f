#pragma once

#include <cstdint>
#include <string>

namespace deme::population {

// How far a candidate's training has got.
//
// A problem whose plan `learns` is sometimes given one with each candidate. It goes on from there,
// and asks `Watch::BudgetSpent` after each short stint of work. On a yes, it brings all of them up
// to date and gives CANCELLED. Neither the places of those questions nor the bytes may depend on
// the machine, and no evaluation on whether there was a pause.
struct Headway {
  // In the problem's own format, and empty at first. One that does not fit counts as empty.
  std::string state;
  // For estimates: the part of the training that is done, and the steps that it took.
  double share = 0;
  uint64_t steps = 0;
};

}  // namespace deme::population
