#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/model/model.h"
#include "core/model/parcel.h"
#include "deme/v1/experiment.pb.h"

namespace deme {

// The conditions of an experiment, each worked out when asked for. Cheap to copy, and safe to share
// between threads.
class Design {
 public:
  // Checks everything, since an experiment may come from the network: bounds, limits, the models'
  // own rules and the conditions. Quick for any number of conditions. It may also come from a
  // store, so it may have keys without effect, and those that it lacks get their former defaults.
  // `experiment()` is always complete and in canonical order.
  static absl::StatusOr<Design> Create(const v1::Experiment& experiment);

  const v1::Experiment& experiment() const;
  const Model& model() const;
  int64_t conditions() const;
  // What a worker needs besides its tasks; usually null.
  const std::shared_ptr<const Parcel>& parcel() const;
  // As in `RunShape`.
  bool runs_programs() const;

  // The maximum under a stopping rule.
  int64_t Replicates(int64_t condition) const;
  int64_t TotalRuns() const;
  // `JobStatus.total`: runs or, where `RunShape::counts_steps`, their steps after step 0.
  int64_t TotalProgress() const;
  // What that counts, in the plural: "runs", or such as "generations".
  const std::string& progress_unit() const;

  // Validated, once for each condition. It can fail only in a design too large for `Create` to try
  // every combination.
  absl::StatusOr<v1::Model> Settings(int64_t condition) const;
  // The same without a copy of one's own, which is much cheaper in a loop over large settings.
  absl::StatusOr<std::shared_ptr<const v1::Model>> SharedSettings(int64_t condition) const;

  // Whether the design sets this dotted key, a key within it or one around it. Keys that only
  // follow from those, as a size does from a file, do not count.
  bool Varies(const std::string& key) const;

  // The columns that tell conditions apart in tables, and one condition's cells in them.
  const std::vector<std::string>& columns() const;
  std::vector<std::string> Cells(int64_t condition) const;

  // What is allowed but may mislead, each as "file:line: key: cause".
  std::vector<std::string> Warnings() const;

  // Where a condition of a sample lies in each factor's range, from 0 to 1, after any rounding.
  std::vector<double> SamplePoint(int64_t condition) const;

  // For the reader.
  struct Parts;
  explicit Design(std::shared_ptr<const Parts> parts);

 private:
  std::shared_ptr<const Parts> parts_;
};

}  // namespace deme
