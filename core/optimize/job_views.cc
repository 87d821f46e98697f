#include "core/optimize/job_views.h"

#include <optional>
#include <utility>

#include "core/model/target_course.h"
#include "core/optimize/study.h"
#include "core/results/tables.h"
#include "core/views/table_sinks.h"

namespace deme::optimize {
namespace {

using views::Json;

// A page gets the whole fronts of as many searches as start within this.
constexpr size_t kFrontCells = 20'000;

class FirstFronts final : public views::JsonTable {
 public:
  using JsonTable::JsonTable;

 private:
  void Keep(Json row) override {
    if (rows().size() * row.size() < kFrontCells || row.front() == rows().back().front()) {
      JsonTable::Keep(std::move(row));
    }
  }
};

// Puts into `view` the course of the best candidate, by the first goal.
class BestFit final : public results::Reader {
 public:
  BestFit(const Study& study, Json& view) : study_(study), view_(view) {}

  absl::Status AddBlock(const results::Condition& condition,
                        const results::StoredBlock& block) override {
    if (!block.last || block.last->search().best().empty()) return absl::OkStatus();
    const v1::SearchRecord& record = block.last->search();
    const double value = record.best(static_cast<int>(study_.dimensions()));
    const double fitness = study_.goals().front().Flipped(value);
    if (fittest_ && fitness <= *fittest_) return absl::OkStatus();
    fittest_ = fitness;
    view_ = {{"best", {{"replicate", block.block.first_replicate()}, {"value", value}}},
             {"fit", CurvesOf(record, condition.settings.target())}};
    return absl::OkStatus();
  }

 private:
  static Json CurvesOf(const v1::SearchRecord& record, const v1::Target& target) {
    Json curves = Json::object();
    if (record.best_course_size() != RowsOf(target) * target.series_size()) return curves;
    for (int i = 0; i < target.series_size(); ++i) {
      Json& curve = curves[target.series(i).name()];
      curve["columns"] = {"time", "mean"};
      for (int row = 0; row < RowsOf(target); ++row) {
        curve["rows"].push_back(
            {ModelTimeOf(target, row), record.best_course(row * target.series_size() + i)});
      }
    }
    return curves;
  }

  const Study& study_;
  Json& view_;
  std::optional<double> fittest_;
};

class SearchViews final : public views::JobViews {
 public:
  using JobViews::JobViews;

 private:
  absl::StatusOr<Json> ConditionView(int64_t condition, Readers readers) const override {
    const Study study(design().experiment().optimize());
    FirstFronts fronts(design());
    const auto writer = results::TableWriter("front", design(), fronts);
    if (writer.ok()) readers.push_back(writer->get());
    Json best = {{"best", nullptr}, {"fit", Json::object()}};
    BestFit fit(study, best);
    readers.push_back(&fit);
    DEME_ASSIGN_OR_RETURN(Json view, JobViews::ConditionView(condition, readers));
    view.update(best);
    for (const Goal& goal : study.goals()) {
      view["goals"].push_back({{"measure", goal.measure}, {"maximize", goal.maximize}});
    }
    view["front"] = writer.ok() ? fronts.RoundedTable() : Json();
    return view;
  }
};

}  // namespace

std::unique_ptr<views::JobViews> ViewsOfSearches(const Design& design,
                                                 const StretchSource& source) {
  return std::make_unique<SearchViews>(design, source);
}

}  // namespace deme::optimize
