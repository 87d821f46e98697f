#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/model/stretch_source.h"
#include "core/stats/comparison.h"

namespace deme::results {

struct JobResults {
  const Design& design;
  const StretchSource& source;
};

// Conditions are given as `SelectConditions` takes them.
struct CompareRequest {
  // By default the model's main ones.
  std::vector<std::string> measures;
  // One condition of the first job. By default a job's conditions are compared with its first, and
  // those of a second job with the conditions of the first that have the same values.
  std::string baseline;
  // Of the second job, if there is one. All by default.
  std::vector<std::string> conditions;
  // Within one job: each of `conditions` with each other one.
  bool all_pairs = false;
  // Runs are paired by replicate if the seeds are equal, unless this is set.
  bool unpaired = false;
  // Compares what runs had reached with this many steps. Without it or `measures`, conditions whose
  // costs differ are compared at the cost of their cheapest run first, and then at their ends.
  std::optional<int64_t> at_steps;
};

struct ComparisonRow {
  int64_t baseline = 0;
  int64_t condition = 0;
  std::string measure;
  stats::ComparisonMethod method;
  stats::Comparison comparison;
  // Corrected for all the rows.
  double holm_p_value = stats::kMissing;

  // Absent if runs are compared at their ends.
  std::optional<int64_t> at_steps;
  // The mean cost of each side's whole runs, if the model counts it.
  double baseline_steps = stats::kMissing;
  double other_steps = stats::kMissing;
  // Whether those are too far apart for a fair comparison at the runs' ends.
  bool costs_differ = false;
  // On both sides, the runs that had ended with less than `at_steps`.
  int64_t ended_sooner = 0;

  // Of a paired comparison: replicates that lack the measure on either side, and those that only
  // one side has finished.
  int64_t undefined_pairs() const;
  int64_t unmatched_runs() const;
  // What was left out, and why; empty if nothing was.
  std::string Note() const;
  // What is unequal in their costs; empty if nothing is.
  std::string CostNote() const;
};

// Uses each condition's unbroken finished replicates from 0. `second` may be null.
absl::StatusOr<std::vector<ComparisonRow>> CompareConditions(const JobResults& first,
                                                             const JobResults* second,
                                                             const CompareRequest& request);

}  // namespace deme::results
