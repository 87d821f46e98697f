#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/math/course_hash.h"
#include "core/model/measure.h"
#include "core/model/stretch_source.h"
#include "core/stats/estimate.h"

namespace deme::results {

// The values that `compare` takes from one job's counted runs. Each is read once, and lasts as long
// as this does.
class ComparedValues {
 public:
  // One measure's value in each run, by replicate.
  struct Column {
    Measure measure;
    std::vector<double> values;
  };

  struct AtEnd {
    // In the order of the measures.
    std::vector<Column> columns;
    // The rest is for a model that counts steps.
    double mean_steps = stats::kMissing;
    double least_steps = stats::kMissing;
    int64_t budget = 0;
    // Of the condition's other settings, to tell whether another has the same.
    CourseHash apart_from_length;
  };

  struct AtCost {
    // In the order of `CostCourse::curves`.
    std::vector<Column> columns;
    int64_t ended_sooner = 0;
  };

  // It keeps a reference to each.
  ComparedValues(const Design& design, const StretchSource& source,
                 const std::vector<std::string>& measures)
      : design_(design), source_(source), measures_(measures) {}

  absl::StatusOr<const AtEnd*> Final(int64_t condition);
  // Requires a model that counts steps.
  absl::StatusOr<const AtCost*> Reached(int64_t condition, int64_t steps);

 private:
  const Design& design_;
  const StretchSource& source_;
  const std::vector<std::string>& measures_;
  std::map<int64_t, AtEnd> at_ends_;
  std::map<std::pair<int64_t, int64_t>, AtCost> at_costs_;
};

}  // namespace deme::results
