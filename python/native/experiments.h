#pragma once

#include "deme/v1/experiment.pb.h"

namespace deme::python {

// Ready to be run or submitted.
struct Experiment {
  v1::Experiment message;
  bool runs_programs = false;
};

}  // namespace deme::python
