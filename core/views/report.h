#pragma once

#include <string>
#include <string_view>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/model/stretch_source.h"
#include "deme/v1/job.pb.h"

namespace deme::views {

// The text of report.html: the dashboard's front end, `page`, with a job's results in place of its
// "@ANSWERS@". Equal results give equal bytes, and it holds nothing that redaction.h takes out.
absl::StatusOr<std::string> ReportHtml(std::string_view page, const Design& design,
                                       const v1::JobStatus& status, const StretchSource& results);

}  // namespace deme::views
