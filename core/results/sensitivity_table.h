#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/experiment/sample_plan.h"
#include "core/model/measure_statistics.h"
#include "core/results/table_writer.h"

namespace deme::results {

// Whether the design is a Morris or Sobol sample, which the two classes below require.
inline bool HasSensitivity(const Design& design) {
  return design.experiment().sample().method() != v1::Sample::LATIN_HYPERCUBE;
}

// Follows a sample's groups of points: Morris trajectories or Sobol base samples. A point's outcome
// is the measure's mean over the replicates that have it. A group takes part only if each of its
// points is complete and has an outcome.
class SampleGroups : public Reader {
 public:
  struct Counts {
    int64_t used = 0;
    // Left out, since a point has no outcome or is not complete.
    int64_t undefined = 0;
    int64_t unfinished = 0;
  };

  explicit SampleGroups(const Design& design);

  absl::Status BeginCondition(const Condition& condition) final;
  absl::Status AddBlock(const Condition& condition, const StoredBlock& block) final;
  absl::Status EndCondition(const Condition& condition, const RunCounts& counts) final;

  Counts counts() const { return {used_, undefined_, sample().size() - used_ - undefined_}; }
  // What people must know to read the indices; empty if there is nothing.
  std::string Note() const;

 protected:
  virtual void AddGroup(int64_t /*first_point*/, const std::vector<double>& /*outcomes*/) {}

  const Design& design() const { return design_; }
  const v1::Sample& sample() const { return design_.experiment().sample(); }
  bool is_morris() const { return sample().method() == v1::Sample::MORRIS; }

 private:
  const Design& design_;
  int64_t group_size_;
  std::optional<MeasureStatistics> point_;
  // The current group: its complete points' outcomes, and their runs that lack the measure.
  int64_t group_ = -1;
  std::vector<double> outcomes_;
  int64_t group_gaps_ = 0;

  int64_t used_ = 0;
  int64_t undefined_ = 0;
  // Of the groups that are used.
  int64_t gaps_ = 0;
  stats::Moments all_outcomes_;
};

// Writes sensitivity.csv, a row per factor.
class SensitivityTable final : public SampleGroups {
 public:
  explicit SensitivityTable(const TableContext& context)
      : SampleGroups(context.design), sink_(context.sink) {}

  absl::Status BeginJob() override;
  absl::Status EndJob() override;

 private:
  void AddGroup(int64_t first_point, const std::vector<double>& outcomes) override;

  RowSink& sink_;
  // Elementary effects, or a Sobol group's outcomes.
  std::vector<std::vector<double>> groups_;
};

}  // namespace deme::results
