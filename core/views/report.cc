#include "core/views/report.h"

#include <algorithm>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "absl/strings/str_replace.h"
#include "core/views/cluster_views.h"
#include "core/views/job_views.h"
#include "core/views/json.h"
#include "core/views/limits.h"
#include "core/views/redaction.h"
#include "core/views/result_views.h"

namespace deme::views {
namespace {

// Each part grows until it has passed its share. A model may add what it must not leave out.
constexpr size_t kConditionBytes = 1'200'000;
constexpr size_t kReplayBytes = 1'200'000;
// Conditions times measures.
constexpr int64_t kMaxEstimates = 20'000;

// Gathers answers under the paths by which the page asks for them.
class ReportRecorder final : public Recorder {
 public:
  ReportRecorder(const Design& design, const StretchSource& results, const Redaction& redaction)
      : design_(design),
        results_(results),
        redaction_(redaction),
        views_(JobViews::Of(design, results)) {}

  absl::Status RecordJob() {
    DEME_RETURN_IF_ERROR(Record("experiment"));
    if (design_.conditions() > 1) DEME_RETURN_IF_ERROR(RecordSweep());
    int64_t conditions = 0;
    for (const size_t end = bytes_ + kConditionBytes;
         conditions < design_.conditions() && bytes_ < end; ++conditions) {
      DEME_RETURN_IF_ERROR(views_->RecordCondition(*this, conditions));
    }
    replay_end_ = bytes_ + kReplayBytes;
    DEME_ASSIGN_OR_RETURN(const std::string replays, views_->RecordReplays(*this, conditions));
    Keep("contents", ContentsView(conditions, replays));
    return absl::OkStatus();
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

  bool HasRoom() const override { return bytes_ < replay_end_; }

  // What does not exist or is too large to replay is no reason to go without a report.
  absl::Status Record(const std::string& path) override {
    if (answers_.contains(path)) return absl::OkStatus();
    absl::StatusOr<std::string> answer = views_->Get(path);
    if (absl::IsNotFound(answer.status()) || absl::IsOutOfRange(answer.status())) {
      answer = FaultView(answer.status());
    }
    DEME_RETURN_IF_ERROR(answer.status());
    Keep(path, path == "experiment" ? redaction_.Experiment(*std::move(answer))
                                    : redaction_.View(*std::move(answer)));
    return absl::OkStatus();
  }

  absl::Status RecordSweep() {
    DEME_RETURN_IF_ERROR(Record("conditions"));
    DEME_RETURN_IF_ERROR(Record("sensitivity"));
    DEME_RETURN_IF_ERROR(Record("failures"));
    DEME_ASSIGN_OR_RETURN(std::vector<std::string> names, MeasureNames(design_, results_));
    const size_t most = std::max<int64_t>(1, kMaxEstimates / design_.conditions());
    measures_left_out_ = names.size() - std::min(most, names.size());
    names.resize(names.size() - measures_left_out_);
    DEME_ASSIGN_OR_RETURN(std::vector<std::string> views, MeasureViews(design_, results_, names));
    for (size_t i = 0; i < names.size(); ++i) Keep("measures/" + names[i], std::move(views[i]));
    return absl::OkStatus();
  }

  std::string ContentsView(int64_t conditions, const std::string& replays) const {
    std::string note =
        absl::StrCat("This report lists up to ", kRunsPerPage, " runs of a condition.");
    const auto pages = std::ranges::count_if(answers_, [](const auto& answer) {
      return answer.first.ends_with("/runs") && answer.first.starts_with("conditions/");
    });
    if (pages < design_.conditions()) {
      absl::StrAppend(
          &note, " It has pages for the first ", conditions, " of ", design_.conditions(),
          " conditions",
          pages > conditions ? absl::StrCat(", and for ", pages - conditions, " more.") : ".");
    }
    if (measures_left_out_ > 0) {
      absl::StrAppend(&note, " Its chart of the conditions leaves out ", measures_left_out_,
                      " measures.");
    }
    if (!replays.empty()) absl::StrAppend(&note, " It can replay ", replays, ".");
    absl::StrAppend(&note, " For everything else, run `deme view` on the result folder.");
    return JsonText({{"conditions", conditions}, {"note", note}});
  }

  const Design& design_;
  const StretchSource& results_;
  const Redaction& redaction_;
  std::unique_ptr<JobViews> views_;
  std::map<std::string, std::string> answers_;
  size_t bytes_ = 0;
  size_t replay_end_ = 0;
  size_t measures_left_out_ = 0;
};

// In the order of the tables, since which run failed first in time is a matter of chance.
absl::StatusOr<std::string> FirstFailure(const StretchSource& results) {
  std::string first;
  const absl::Status scan = results.Scan({}, [&](const v1::Stretch& stretch) {
    if (stretch.failure().empty()) return absl::OkStatus();
    first = absl::StrCat("condition ", stretch.block().condition(), ", replicate ",
                         stretch.block().first_replicate(), ": ", stretch.failure());
    return absl::CancelledError();
  });
  if (first.empty()) DEME_RETURN_IF_ERROR(scan);
  return first;
}

// Only what is the same for equal results, and names no person or machine.
absl::StatusOr<v1::JobStatus> StatusToSend(const Design& design, const v1::JobStatus& status,
                                           const StretchSource& results,
                                           const Redaction& redaction) {
  v1::JobStatus sent;
  sent.set_id(1);
  sent.set_name(design.experiment().name());
  sent.set_model(design.model().name);
  sent.set_priority(design.experiment().priority());
  sent.set_state(status.state());
  sent.set_done(status.done());
  sent.set_total(status.total());
  sent.set_progress_unit(design.progress_unit());
  sent.set_failed_runs(status.failed_runs());
  sent.set_suspect(redaction.Cause(status.suspect()));
  if (status.state() == v1::JOB_STATE_FAILED && status.failed_runs() > 0) {
    DEME_ASSIGN_OR_RETURN(const std::string first, FirstFailure(results));
    sent.set_reason(absl::StrCat(
        status.failed_runs(),
        status.failed_runs() == 1 ? " run failed: " : " runs failed, among them ", first));
  } else if (status.state() == v1::JOB_STATE_FAILED || status.state() == v1::JOB_STATE_TIMED_OUT) {
    sent.set_reason(redaction.Cause(status.reason()));
  }
  return sent;
}

}  // namespace

absl::StatusOr<std::string> ReportHtml(std::string_view page, const Design& design,
                                       const v1::JobStatus& status, const StretchSource& results) {
  const Redaction redaction(design, status);
  const std::unique_ptr<StretchSource> shown = redaction.Results(results);
  ReportRecorder recorder(design, *shown, redaction);
  DEME_RETURN_IF_ERROR(recorder.RecordJob());
  DEME_ASSIGN_OR_RETURN(const v1::JobStatus sent, StatusToSend(design, status, *shown, redaction));
  const std::string answers =
      absl::StrCat("{\"server\":", ServerView("report"), ",\"jobs/1\":", StatusView(sent),
                   recorder.Members(), "}");
  return absl::StrReplaceAll(std::string(page), {{"@ANSWERS@", answers}});
}

}  // namespace deme::views
