#include "core/views/report.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "absl/strings/str_replace.h"
#include "core/model/registry.h"
#include "core/models/creatures/results/champions.h"
#include "core/views/cluster_views.h"
#include "core/views/job_views.h"
#include "core/views/json.h"
#include "core/views/limits.h"
#include "core/views/result_views.h"
#include "web/assets.h"

namespace deme::views {
namespace {

// Each part grows until it has passed its share. With the page itself they stay under 5 MB.
constexpr size_t kConditionBytes = 1'200'000;
constexpr size_t kReplayBytes = 1'200'000;
// Conditions times measures.
constexpr int64_t kMaxEstimates = 20'000;
constexpr int64_t kMaxDays = 30;

// Gathers answers under the paths by which the page asks for them.
class Recorder {
 public:
  Recorder(const Design& design, const StretchSource& results)
      : design_(design), results_(results), views_(design, results) {}

  absl::Status RecordJob() {
    DEME_RETURN_IF_ERROR(Record("experiment"));
    if (design_.conditions() > 1) DEME_RETURN_IF_ERROR(RecordSweep());
    int64_t conditions = 0;
    for (const size_t end = bytes_ + kConditionBytes;
         conditions < design_.conditions() && bytes_ < end; ++conditions) {
      DEME_RETURN_IF_ERROR(Record(absl::StrCat("conditions/", conditions)));
      DEME_RETURN_IF_ERROR(Record(absl::StrCat("conditions/", conditions, "/runs")));
    }
    replay_end_ = bytes_ + kReplayBytes;
    return design_.experiment().has_ecosystem() ? RecordDays() : RecordChampions(conditions);
  }

  // The members of a JSON object, each after a comma.
  std::string Members() const {
    std::string text;
    for (const auto& [path, answer] : answers_) {
      absl::StrAppend(&text, ",\n", JsonText("jobs/1/" + path), ":", answer);
    }
    return text;
  }

 private:
  void Keep(const std::string& path, std::string answer) {
    bytes_ += answer.size();
    answers_[path] = std::move(answer);
  }

  // What does not exist or is too large to replay is no reason to go without a report.
  absl::Status Record(const std::string& path) {
    if (answers_.contains(path)) return absl::OkStatus();
    absl::StatusOr<std::string> answer = views_.Get(path);
    if (absl::IsNotFound(answer.status()) || absl::IsOutOfRange(answer.status())) {
      answer = FaultView(answer.status());
    }
    DEME_RETURN_IF_ERROR(answer.status());
    Keep(path, *std::move(answer));
    return absl::OkStatus();
  }

  absl::Status RecordSweep() {
    DEME_RETURN_IF_ERROR(Record("conditions"));
    DEME_RETURN_IF_ERROR(Record("sensitivity"));
    DEME_ASSIGN_OR_RETURN(std::vector<std::string> names, MeasureNames(design_));
    names.resize(std::clamp<size_t>(kMaxEstimates / design_.conditions(), 1, names.size()));
    DEME_ASSIGN_OR_RETURN(std::vector<std::string> views, MeasureViews(design_, results_, names));
    for (size_t i = 0; i < names.size(); ++i) Keep("measures/" + names[i], std::move(views[i]));
    return absl::OkStatus();
  }

  absl::Status RecordDays() {
    DEME_ASSIGN_OR_RETURN(const v1::Model settings, design_.Settings(0));
    const int64_t days = std::min<int64_t>(kMaxDays, settings.ecosystem().days());
    for (int64_t day = 1; day <= days && bytes_ < replay_end_; ++day) {
      DEME_RETURN_IF_ERROR(Record(absl::StrCat("conditions/0/runs/0/days/", day)));
    }
    return absl::OkStatus();
  }

  // The best run of each condition comes first, and then the other runs of the first.
  absl::Status RecordChampions(int64_t conditions) {
    for (int64_t condition = 0; condition < conditions && bytes_ < replay_end_; ++condition) {
      const absl::StatusOr<int64_t> leader = LeadingReplicate(design_, results_, condition);
      if (absl::IsNotFound(leader.status())) continue;
      DEME_RETURN_IF_ERROR(leader.status());
      DEME_RETURN_IF_ERROR(RecordRun(condition, *leader));
    }
    const int64_t runs = std::min(design_.Replicates(0), kRunsPerPage);
    for (int64_t replicate = 0; replicate < runs && bytes_ < replay_end_; ++replicate) {
      DEME_RETURN_IF_ERROR(RecordRun(0, replicate));
    }
    return absl::OkStatus();
  }

  absl::Status RecordRun(int64_t condition, int64_t replicate) {
    const std::string run = absl::StrCat("conditions/", condition, "/runs/", replicate);
    DEME_RETURN_IF_ERROR(Record(run));
    DEME_RETURN_IF_ERROR(Record(run + "/creatures/first/trials/0"));
    return Record(run + "/creatures/best/trials/0");
  }

  const Design& design_;
  const StretchSource& results_;
  JobViews views_;
  std::map<std::string, std::string> answers_;
  size_t bytes_ = 0;
  size_t replay_end_ = 0;
};

// Without what differs between two runs of one experiment.
v1::JobStatus Timeless(const Design& design, v1::JobStatus status) {
  status.set_id(1);
  status.set_name(design.experiment().name());
  status.set_model(ModelOf(design.experiment()).name);
  status.clear_running_seconds();
  status.clear_rate();
  return status;
}

}  // namespace

absl::StatusOr<std::string> ReportHtml(const Design& design, const v1::JobStatus& status,
                                       const StretchSource& results) {
  Recorder recorder(design, results);
  DEME_RETURN_IF_ERROR(recorder.RecordJob());
  const std::string answers =
      absl::StrCat("{\"server\":", ServerView("report"),
                   ",\"jobs/1\":", StatusView(Timeless(design, status)), recorder.Members(), "}");
  return absl::StrReplaceAll(std::string(web::ReportPage()), {{"@ANSWERS@", answers}});
}

}  // namespace deme::views
