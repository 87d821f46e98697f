#include "coordinator/runtime/experiment_workload.h"

#include <utility>

#include "core/experiment/design.h"
#include "core/model/registry.h"

namespace deme {
namespace {

class ExperimentWorkload final : public Workload {
 public:
  explicit ExperimentWorkload(Design design) : design_(std::move(design)) {}

  const v1::Experiment& experiment() const override { return design_.experiment(); }
  int64_t conditions() const override { return design_.conditions(); }
  int64_t TotalProgress() const override { return design_.TotalProgress(); }
  std::string progress_unit() const override { return design_.progress_unit(); }
  std::shared_ptr<const Parcel> parcel() const override { return design_.parcel(); }
  bool runs_programs() const override { return design_.runs_programs(); }

  absl::StatusOr<Condition> Open(int64_t index) const override {
    Condition condition{.replicates = design_.Replicates(index)};
    DEME_ASSIGN_OR_RETURN(condition.settings, design_.Settings(index));
    DEME_ASSIGN_OR_RETURN(condition.simulator, SimulatorFor(condition.settings));
    condition.shape = condition.simulator->Shape(condition.settings, experiment().record());
    if (experiment().has_stop_when()) {
      DEME_ASSIGN_OR_RETURN(condition.gauge,
                            PrecisionGauge::Create(experiment().stop_when(), condition.settings));
    }
    return condition;
  }

 private:
  Design design_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<const Workload>> MakeWorkload(const v1::Experiment& experiment) {
  DEME_ASSIGN_OR_RETURN(Design design, Design::Create(experiment));
  return std::make_shared<ExperimentWorkload>(std::move(design));
}

}  // namespace deme
