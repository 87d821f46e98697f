#include "core/results/sensitivity_table.h"

#include <optional>

#include "core/experiment/sample_plan.h"
#include "core/model/measure_statistics.h"
#include "core/model/registry.h"
#include "core/stats/sensitivity.h"

namespace deme::results {
namespace {

// A point's outcome is the measure's mean over its replicates. A group of points takes part only if
// each of them is complete and has an outcome.
class Sensitivity final : public Reader {
 public:
  explicit Sensitivity(const TableContext& context)
      : sink_(context.sink),
        design_(context.design),
        sample_(context.design.experiment().sample()),
        plan_(sample_, context.design.experiment().seed()) {}

  absl::Status BeginJob() override {
    const Columns morris = {"mu", "mu_star", "mu_star_ci_low", "mu_star_ci_high", "sigma"};
    const Columns sobol = {"first_order", "first_order_ci_low", "first_order_ci_high",
                           "total",       "total_ci_low",       "total_ci_high"};
    return sink_.Begin(Joined({"factor", "measure", "n"}, is_morris() ? morris : sobol));
  }

  absl::Status BeginCondition(const Condition& condition) override {
    DEME_ASSIGN_OR_RETURN(Measure measure, FindMeasure(condition.settings, sample_.measure()));
    tally_.emplace(std::move(measure));
    return absl::OkStatus();
  }

  absl::Status AddBlock(const Condition& /*condition*/, const StoredBlock& block) override {
    if (block.counted) tally_->Add(block.stretches.back());
    return absl::OkStatus();
  }

  absl::Status EndCondition(const Condition& condition, const RunCounts& counts) override {
    const int64_t group = condition.index / plan_.group_size();
    if (std::exchange(group_, group) != group) outcomes_.clear();
    if (counts.complete && tally_->moments().n() > 0) outcomes_.push_back(tally_->estimate().mean);
    if (std::ssize(outcomes_) == plan_.group_size()) {
      groups_.push_back(is_morris() ? stats::ElementaryEffects(Points(), outcomes_) : outcomes_);
    }
    return absl::OkStatus();
  }

  absl::Status EndJob() override {
    int factor = 0;
    if (is_morris()) {
      for (const stats::MorrisIndex& index :
           stats::MorrisIndices(groups_, sample_.factors_size())) {
        DEME_RETURN_IF_ERROR(
            AddRow(factor++, index.mu, index.mu_star, index.mu_star_interval, index.sigma));
      }
    } else {
      for (const stats::SobolIndex& index : stats::SobolIndices(groups_, sample_.factors_size())) {
        DEME_RETURN_IF_ERROR(AddRow(factor++, index.first_order, index.first_order_interval,
                                    index.total, index.total_interval));
      }
    }
    return absl::OkStatus();
  }

 private:
  bool is_morris() const { return sample_.method() == v1::Sample::MORRIS; }

  // Of the current group.
  std::vector<std::vector<double>> Points() const {
    std::vector<std::vector<double>> points;
    for (int64_t member = 0; member < plan_.group_size(); ++member) {
      points.push_back(design_.SamplePoint(group_ * plan_.group_size() + member));
    }
    return points;
  }

  template <typename... Values>
  absl::Status AddRow(int factor, const Values&... values) {
    Row row;
    row.Put(sample_.factors(factor).name(), sample_.measure(), groups_.size(), values...);
    return sink_.Add(row.cells());
  }

  RowSink& sink_;
  const Design& design_;
  const v1::Sample& sample_;
  SamplePlan plan_;
  std::optional<MeasureStatistics> tally_;
  int64_t group_ = -1;
  std::vector<double> outcomes_;
  // Elementary effects, or a Sobol group's outcomes.
  std::vector<std::vector<double>> groups_;
};

}  // namespace

std::unique_ptr<Reader> SensitivityWriter(const TableContext& context) {
  return std::make_unique<Sensitivity>(context);
}

}  // namespace deme::results
