#pragma once

// A report is sent on to others. This takes out of it what is private.

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/experiment/design.h"
#include "core/model/stretch_source.h"
#include "deme/v1/job.pb.h"

namespace deme::views {

class Redaction {
 public:
  // The design must outlive it.
  Redaction(const Design& design, const v1::JobStatus& status);

  // Why a run or a job went wrong, without workers' names, a program's log and local folders.
  // Of the log, the kind and place of a Python exception stay.
  std::string Cause(std::string text) const;
  // `source`, with every failure's cause as above. Both must outlive what this gives.
  std::unique_ptr<StretchSource> Results(const StretchSource& source) const;

  // A view's JSON text, with only the end of each absolute path that the experiment has.
  std::string View(std::string json) const;
  // The same for `ExperimentView`, which also loses the contents of files.
  std::string Experiment(std::string json) const;

 private:
  std::string WithKnownPathsCut(std::string_view text) const;

  const Design& design_;
  // The longest comes first.
  std::vector<std::string> workers_;
  // Each absolute path of the experiment, and as much of its end as tells it from the others.
  std::map<std::string, std::string, std::less<>> paths_;
  bool has_files_ = false;
};

}  // namespace deme::views
