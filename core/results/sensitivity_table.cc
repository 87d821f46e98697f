#include "core/results/sensitivity_table.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_join.h"
#include "core/model/registry.h"
#include "core/stats/sensitivity.h"

namespace deme::results {

SampleGroups::SampleGroups(const Design& design)
    : design_(design), group_size_(SamplePlan(sample(), design.experiment().seed()).group_size()) {}

absl::Status SampleGroups::BeginCondition(const Condition& condition) {
  DEME_ASSIGN_OR_RETURN(Measure measure, FindMeasure(condition.settings, sample().measure()));
  point_.emplace(std::move(measure));
  return absl::OkStatus();
}

absl::Status SampleGroups::AddBlock(const Condition& /*condition*/, const StoredBlock& block) {
  if (block.counted) point_->Add(*block.last);
  return absl::OkStatus();
}

absl::Status SampleGroups::EndCondition(const Condition& condition, const RunCounts& counts) {
  const int64_t group = condition.index / group_size_;
  if (std::exchange(group_, group) != group) {
    outcomes_.clear();
    group_gaps_ = 0;
  }
  if (counts.complete) outcomes_.push_back(point_->estimate().mean);
  group_gaps_ += counts.counted - point_->moments().n();
  if (std::ssize(outcomes_) < group_size_) return absl::OkStatus();

  if (std::ranges::any_of(outcomes_, [](double outcome) { return std::isnan(outcome); })) {
    ++undefined_;
    return absl::OkStatus();
  }
  ++used_;
  gaps_ += group_gaps_;
  for (const double outcome : outcomes_) all_outcomes_.Add(outcome);
  AddGroup(group * group_size_, outcomes_);
  return absl::OkStatus();
}

std::string SampleGroups::Note() const {
  const std::string& measure = sample().measure();
  std::vector<std::string> causes;
  if (undefined_ > 0) {
    causes.push_back(absl::StrCat(undefined_, " with a point at which no run has ", measure));
  }
  if (const int64_t unfinished = counts().unfinished; unfinished > 0) {
    causes.push_back(absl::StrCat(unfinished, " with unfinished or failed runs"));
  }
  std::vector<std::string> sentences;
  if (!causes.empty()) {
    sentences.push_back(absl::StrCat("The sensitivity indices use ", used_, " of ", sample().size(),
                                     is_morris() ? " trajectories" : " samples",
                                     ". Dropped: ", absl::StrJoin(causes, ", and "), "."));
  }
  if (gaps_ > 0) {
    sentences.push_back(absl::StrCat("Runs left out of their points' means, since they have no ",
                                     measure, ": ", gaps_, "."));
  }
  if (used_ > 0 && all_outcomes_.min() == all_outcomes_.max()) {
    sentences.push_back(measure + " is the same at every point, so no factor has an effect on it.");
  }
  return absl::StrJoin(sentences, " ");
}

absl::Status SensitivityTable::BeginJob() {
  const Columns morris = {"mu", "mu_star", "mu_star_ci_low", "mu_star_ci_high", "sigma"};
  const Columns sobol = {"first_order", "first_order_ci_low", "first_order_ci_high",
                         "total",       "total_ci_low",       "total_ci_high"};
  return sink_.Begin(Joined({"factor", "measure", "n"}, is_morris() ? morris : sobol));
}

void SensitivityTable::AddGroup(int64_t first_point, const std::vector<double>& outcomes) {
  std::vector<std::vector<double>> points;
  for (int64_t member = 0; is_morris() && member < std::ssize(outcomes); ++member) {
    points.push_back(design().SamplePoint(first_point + member));
  }
  groups_.push_back(is_morris() ? stats::ElementaryEffects(points, outcomes) : outcomes);
}

absl::Status SensitivityTable::EndJob() {
  int factor = 0;
  const auto add_row = [&](const auto&... values) {
    Row row;
    row.Put(sample().factors(factor++).name(), sample().measure(), groups_.size(), values...);
    return sink_.Add(row.cells());
  };
  if (is_morris()) {
    for (const stats::MorrisIndex& index : stats::MorrisIndices(groups_, sample().factors_size())) {
      DEME_RETURN_IF_ERROR(add_row(index.mu, index.mu_star, index.mu_star_interval, index.sigma));
    }
  } else {
    for (const stats::SobolIndex& index : stats::SobolIndices(groups_, sample().factors_size())) {
      DEME_RETURN_IF_ERROR(add_row(index.first_order, index.first_order_interval, index.total,
                                   index.total_interval));
    }
  }
  return absl::OkStatus();
}

}  // namespace deme::results
