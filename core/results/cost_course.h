#pragma once

// What runs had reached at a given cost. Here a run's cost is in "steps", as users have it, and its
// recorded steps, such as generations, are rows.

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/results/reader.h"

namespace deme::results {

// How a model's rows go with their cost. `run` counts from the stretch's first.
struct CostCourse {
  // A measure that every row has.
  struct Curve {
    std::string measure;
    // In front of its columns in a summary.
    std::string prefix;
    double (*value)(const v1::Stretch& stretch, int run, int row);
  };

  // A run's steps up to the stretch's end, and up to each of its rows. NaN where that is not known.
  double (*steps)(const v1::Stretch& stretch, int run);
  std::vector<double> (*steps_so_far)(const v1::Stretch& stretch, int run);
  // The first stands in for `final_measure`, which only a finished run has.
  std::vector<Curve> curves;
  std::string final_measure;
};

// Reads some of a condition's runs again. What it gives does not depend on where their blocks and
// stretches end.
class CostSampler {
 public:
  struct Run {
    int64_t replicate = 0;
    bool finished = false;
    double steps = 0;
    // By cost and then by curve: its last reported row that cost no more, or NaN if there is none.
    std::vector<double> values;
  };

  CostSampler(const CostCourse& course, int64_t record_every)
      : course_(&course), record_every_(record_every) {}

  // Lets a block that has a stretch take part.
  void Add(const StoredBlock& block);
  // Of any run that takes part.
  double most_steps() const { return most_steps_; }

  // Visits those runs in order. `costs` ascend.
  absl::Status Sample(const Condition& condition, std::span<const int64_t> costs,
                      const std::function<void(const Run&)>& visit) const;

 private:
  struct Extent {
    int64_t first_replicate = 0;
    int64_t end_step = 0;
    bool finished = false;
  };

  void AddRows(const v1::Stretch& stretch, int index, int64_t last_step,
               std::span<const int64_t> costs, Run& run) const;

  const CostCourse* course_;
  int64_t record_every_;
  std::vector<Extent> blocks_;
  double most_steps_ = 0;
};

}  // namespace deme::results
