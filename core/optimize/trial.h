#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/key_path.h"
#include "core/math/random.h"
#include "core/math/watch.h"
#include "core/optimize/study.h"

namespace deme::optimize {

// The course of a candidate is kept only for a target of up to this many values.
inline constexpr size_t kMostValuesOfCourse = 20'000;

// The settings of the model that is searched.
v1::Model WithoutSearch(v1::Model settings);

// What a candidate's runs so far add up to. Plain numbers, so that it can travel.
struct Tally {
  int64_t runs = 0;
  // For each goal, and then for each value of the target.
  std::vector<double> sums;
};

// Runs the model that is searched, with one candidate's values at a time.
class Trials {
 public:
  // Both must outlive it.
  Trials(const v1::Model& settings, const Study& study);

  // The mean of each goal's measure, but for `target_error` that of the mean course, whose values
  // then follow the goals'. All candidates of one search get the same replicates. It carries on
  // from `tally`, which it brings up to date after each run, and gives CANCELLED between two runs
  // unless `goes_on()`. OUT_OF_RANGE, with the cause, means that the candidate has failed, and
  // ABORTED that its program did in the next run.
  absl::StatusOr<std::vector<double>> Measure(std::span<const double> values, RunSeed search,
                                              Tally& tally, const std::function<bool()>& goes_on,
                                              Watch& watch) const;

 private:
  absl::StatusOr<v1::Model> SettingsWith(std::span<const double> values) const;

  const v1::Optimize& settings_;
  const Study& study_;
  v1::Model base_;
  std::vector<input::KeyPath> keys_;
};

}  // namespace deme::optimize
