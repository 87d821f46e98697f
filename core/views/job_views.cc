#include "core/views/job_views.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "core/results/reporting.h"
#include "core/results/tables.h"
#include "core/views/curve_table.h"
#include "core/views/failures.h"
#include "core/views/limits.h"
#include "core/views/result_views.h"
#include "core/views/table_sinks.h"

namespace deme::views {
namespace {

class CountReader final : public results::Reader {
 public:
  absl::Status EndCondition(const results::Condition& /*condition*/,
                            const results::RunCounts& found) override {
    counts = found;
    return absl::OkStatus();
  }

  results::RunCounts counts;
};

// Keeps the rows of one page of runs.csv, though blocks reach beyond it.
class RunsPage final : public JsonTable {
 public:
  RunsPage(const Design& design, int64_t first) : JsonTable(design), first_(first) {}

 private:
  void Keep(Json row) override {
    const int64_t replicate = row.front().get<int64_t>();
    if (replicate >= first_ && replicate < first_ + kRunsPerPage) JsonTable::Keep(std::move(row));
  }

  int64_t first_;
};

}  // namespace

std::unique_ptr<JobViews> JobViews::Of(const Design& design, const StretchSource& source) {
  return design.model().reporting.Views(design, source);
}

absl::StatusOr<int64_t> JobViews::Index(const std::string& text, const char* noun, int64_t count) {
  int64_t index = 0;
  if (absl::SimpleAtoi(text, &index) && index >= 0 && index < count) return index;
  return absl::NotFoundError(absl::StrCat("there is no ", noun, " '", text, "'"));
}

std::string JobViews::ValueOf(const Query& query, const std::string& name,
                              const std::string& otherwise) {
  const auto found = query.find(name);
  return found == query.end() ? otherwise : found->second;
}

absl::StatusOr<std::string> JobViews::Get(const std::string& path, const Query& query) {
  if (path == "experiment") return ExperimentView(design_, source_);
  if (path == "conditions") return ConditionsView(design_);
  if (path == "sensitivity") return SensitivityView(design_, source_);

  if (path == "failures") return FailuresView(design_, source_);
  const std::vector<std::string> parts = absl::StrSplit(path, '/');
  if (parts.size() == 2 && parts[0] == "measures") {
    DEME_ASSIGN_OR_RETURN(std::vector<std::string> views,
                          MeasureViews(design_, source_, {parts[1]}));
    return std::move(views.front());
  }
  if (parts[0] != "conditions") return JobView(path);
  DEME_ASSIGN_OR_RETURN(const int64_t condition,
                        Index(parts[1], "condition", design_.conditions()));
  return OfCondition(condition, Path(parts).subspan(2), query);
}

absl::Status JobViews::RecordCondition(Recorder& recorder, int64_t condition) const {
  DEME_RETURN_IF_ERROR(recorder.Record(absl::StrCat("conditions/", condition)));
  return recorder.Record(absl::StrCat("conditions/", condition, "/runs"));
}

JobViews::Delivery JobViews::DeliveryOf(const std::string& path) const {
  const std::vector<std::string> parts = absl::StrSplit(path, '/');
  return parts.size() < 4 ? Delivery() : RunDelivery(parts[3], Path(parts).subspan(4));
}

absl::StatusOr<std::string> JobViews::OfCondition(int64_t condition, Path path,
                                                  const Query& query) {
  if (path.empty()) {
    DEME_ASSIGN_OR_RETURN(const Json view, ConditionView(condition, {}));
    return JsonText(view);
  }
  if (path[0] != "runs") return NoSuchView();
  const bool is_page = path.size() == 1;
  DEME_ASSIGN_OR_RETURN(const int64_t replicate,
                        Index(is_page ? ValueOf(query, "first", "0") : path[1], "replicate",
                              design_.Replicates(condition)));
  if (!is_page) return RunView(condition, replicate, path.subspan(2), query);
  DEME_ASSIGN_OR_RETURN(const Json view, RunsView(condition, replicate, {}));
  return JsonText(view);
}

absl::StatusOr<Json> JobViews::ConditionView(int64_t condition, Readers readers) const {
  CurveTable summary(design_);
  JsonTable outcomes(design_);
  CountReader runs;
  FailureReader failures;
  const int64_t most_steps = summary.most_steps();
  DEME_ASSIGN_OR_RETURN(
      const auto of_summary,
      results::TableWriter("summary", design_, summary, {.live = true, .most_steps = most_steps}));
  DEME_ASSIGN_OR_RETURN(const auto of_outcomes,
                        results::TableWriter("outcomes", design_, outcomes));
  readers.insert(readers.end(), {of_summary.get(), of_outcomes.get(), &runs, &failures});
  DEME_RETURN_IF_ERROR(
      results::ReadResults(design_, source_, readers, results::OneCondition(condition)));

  const results::RunCounts& counts = runs.counts;
  return Json{{"cells", design_.Cells(condition)},
              {"columns", design_.columns()},
              // A stopping rule may have ended the condition early.
              {"replicates", counts.complete ? counts.counted : design_.Replicates(condition)},
              {"runs",
               {{"counted", counts.counted},
                {"done", counts.done},
                {"partial", counts.partial},
                {"failed", counts.failed}}},
              {"summary", summary.Finish()},
              {"failures", failures.View()},
              {"outcomes", outcomes.Table()}};
}

absl::StatusOr<Json> JobViews::RunsView(int64_t condition, int64_t first, Readers readers) const {
  RunsPage page(design_, first);
  DEME_ASSIGN_OR_RETURN(const auto of_runs, results::TableWriter("runs", design_, page));
  readers.push_back(of_runs.get());
  DEME_RETURN_IF_ERROR(results::ReadResults(
      design_, source_, readers, results::OneCondition(condition, first, first + kRunsPerPage)));
  Json view = page.Table();
  view["page_size"] = kRunsPerPage;
  return view;
}

}  // namespace deme::views
