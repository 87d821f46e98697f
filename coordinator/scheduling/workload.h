#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "core/base/status.h"
#include "core/model/parcel.h"
#include "core/model/simulator.h"
#include "core/model/stop_rule.h"
#include "deme/v1/experiment.pb.h"

namespace deme {

struct Condition {
  v1::Model settings;
  const Simulator* simulator = nullptr;
  RunShape shape;
  int64_t replicates = 0;
  // Only under a stopping rule.
  std::unique_ptr<PrecisionGauge> gauge;
};

// An experiment as the scheduler sees it: conditions to run, with nothing of creatures or species.
class Workload {
 public:
  virtual ~Workload() = default;

  virtual const v1::Experiment& experiment() const = 0;
  virtual int64_t conditions() const = 0;
  virtual int64_t TotalProgress() const = 0;
  virtual std::string progress_unit() const { return ""; }
  virtual absl::StatusOr<Condition> Open(int64_t condition) const = 0;
  // What a worker must hold before it gets a task; may be null.
  virtual std::shared_ptr<const Parcel> parcel() const { return nullptr; }
  // As in `RunShape`.
  virtual bool runs_programs() const { return false; }
};

using WorkloadFactory =
    std::function<absl::StatusOr<std::shared_ptr<const Workload>>(const v1::Experiment&)>;

}  // namespace deme
