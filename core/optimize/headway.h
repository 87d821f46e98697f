#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/optimize/trial.h"
#include "deme/v1/task.pb.h"

namespace deme::optimize {

// The candidates of a piece that have been measured, and the runs so far of the next. With it, a
// piece goes on elsewhere without making any of a program's runs again.
class Headway {
 public:
  // A candidate's scores, or OUT_OF_RANGE with the cause of its failure.
  using Verdict = absl::StatusOr<std::vector<double>>;
  // As `Trials::Measure`.
  using Measurer = std::function<Verdict(Tally&, const std::function<bool()>& goes_on)>;

  // `watch` must outlive it.
  static absl::StatusOr<Headway> Read(const v1::Headway& message, Watch& watch);

  // Of the next candidate. Any other error means that the piece stops here for now.
  Verdict Next(const Measurer& measure);
  bool has_stopped() const { return has_stopped_; }
  v1::Headway Write() const;

 private:
  explicit Headway(Watch& watch) : watch_(watch) {}

  Watch& watch_;
  std::vector<Verdict> verdicts_;
  size_t next_ = 0;
  Tally tally_;
  // The cause with which the next run counts as failed.
  std::string given_up_;
  bool has_advanced_ = false;
  bool has_stopped_ = false;
  absl::Status failure_;
};

}  // namespace deme::optimize
