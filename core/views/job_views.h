#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/model/stretch_source.h"
#include "core/models/ecosystem/results/day_views.h"

namespace deme::views {

using Query = std::map<std::string, std::string>;

// Everything that the page asks about one job, by path. The dashboard answers from it as requests
// come, and a report holds a selection of its answers. Safe to share between threads.
class JobViews {
 public:
  // `source` must outlive this.
  JobViews(const Design& design, const StretchSource& source)
      : design_(design), source_(source), days_(design) {}

  // `path` is below the job's own, such as "conditions/0/runs/3/days/1"; docs/dashboard.md lists
  // them. Every answer is JSON, apart from a branch's experiment file.
  absl::StatusOr<std::string> Get(const std::string& path, const Query& query = {});

  const Design& design() const { return design_; }

 private:
  using Path = std::span<const std::string>;

  absl::StatusOr<std::string> OfCondition(int64_t condition, Path path, const Query& query);
  absl::StatusOr<std::string> OfRun(const Branch& run, Path path);

  Design design_;
  const StretchSource& source_;
  DayViews days_;
};

}  // namespace deme::views
