#include "core/results/overview.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/base/unicode.h"
#include "core/model/target.h"
#include "core/results/digest.h"
#include "core/results/outcomes.h"
#include "core/results/reporting.h"
#include "core/results/rounding.h"
#include "core/results/selector.h"
#include "core/results/sensitivity_table.h"
#include "core/results/table.h"

namespace deme::results {
namespace {

constexpr int64_t kConditionsShown = 12;
constexpr int64_t kFailuresShown = 3;
// Beyond these, a condition's number has to stand for its keys.
constexpr size_t kKeysShown = 3;

using Texts = std::vector<std::string>;

// A sample's values have many digits, and a whole section can be swept.
std::string Shortened(const std::string& cell, double range) {
  constexpr size_t kLongest = 32;
  const Cell value = CellOf(cell);
  if (cell.size() > 8 && std::holds_alternative<double>(value)) {
    return RoundedText(std::get<double>(value), range);
  }
  if (cell.size() <= kLongest) return cell;
  return StartOf(cell, kLongest - 3) + "...";
}

class OverviewReader final : public Reader {
 public:
  OverviewReader(const Design& design, Overview& overview)
      : design_(design),
        overview_(overview),
        reporting_(design.model().reporting),
        keys_(LabelColumns(design)) {
    keys_.resize(std::min(keys_.size(), kKeysShown));
    for (Reporting::Caveat& caveat : reporting_.Caveats())
      caveats_.emplace_back(std::move(caveat), 0);
    if (design.experiment().has_target() && !design.experiment().has_optimize()) {
      const auto is_unknown = [](const v1::Stretch& stretch, int64_t run) {
        return std::isnan(TargetError(stretch, run));
      };
      caveats_.push_back(
          {{"Runs with no target_error, for lack of a series or a step that the target has",
            is_unknown},
           0});
    }
    if (HasSensitivity(design)) sample_.emplace(design);
  }

  absl::Status BeginJob() override {
    overview_ = {.columns = Columns()};
    return absl::OkStatus();
  }

  absl::Status BeginCondition(const Condition& condition) override {
    outcomes_.reset();
    if (conditions_with_runs_ < kConditionsShown) outcomes_.emplace(condition.settings);
    return sample_ ? sample_->BeginCondition(condition) : absl::OkStatus();
  }

  absl::Status AddBlock(const Condition& condition, const StoredBlock& block) override {
    if (block.status == RunStatus::kFailed && ++failures_ <= kFailuresShown) {
      overview_.notes.push_back(absl::StrCat("Condition ", condition.index, ", replicate ",
                                             block.block.first_replicate(),
                                             " failed: ", block.failure));
    }
    if (!block.counted) return absl::OkStatus();
    if (outcomes_) outcomes_->Add(block);
    for (int64_t run = 0; run < block.block.runs(); ++run) {
      digest_.Add(condition.index, block.block.first_replicate() + run, block.Hash(run));
      for (auto& [caveat, count] : caveats_) count += caveat.applies(*block.last, run) ? 1 : 0;
    }
    return sample_ ? sample_->AddBlock(condition, block) : absl::OkStatus();
  }

  absl::Status EndCondition(const Condition& condition, const RunCounts& counts) override {
    if (sample_) DEME_RETURN_IF_ERROR(sample_->EndCondition(condition, counts));
    overview_.done_runs += counts.done;
    overview_.partial_runs += counts.partial;
    overview_.failed_runs += counts.failed;
    if (counts.complete) ++complete_conditions_;
    if (counts.complete && experiment().has_stop_when() && !counts.precise) ++imprecise_;
    if (counts.counted == 0) return absl::OkStatus();
    ++conditions_with_runs_;
    if (!outcomes_) return absl::OkStatus();
    AddRows(condition, counts.counted);
    // Where runs name their own measures, the reader cannot catch a mistyped one.
    if (design_.model().open_measure != nullptr && experiment().has_stop_when()) {
      if (outcomes_->EstimateOf(experiment().stop_when().measure()).n == 0) ++unwatched_;
    }
    return absl::OkStatus();
  }

  absl::Status EndJob() override {
    DropEmptyColumns();
    NoteCount("More failed runs, in runs.csv", failures_ - kFailuresShown);
    NoteCount("More conditions, in outcomes.csv", conditions_with_runs_ - kConditionsShown);
    NoteCount("Conditions that used all their replicates without meeting stop_when", imprecise_);
    NoteCount(absl::StrCat("Conditions above in which no run has its measure, ",
                           experiment().stop_when().measure()),
              imprecise_ > 0 ? unwatched_ : 0);
    for (const auto& [caveat, count] : caveats_) NoteCount(caveat.label, count);
    if (sample_ && !sample_->Note().empty()) overview_.notes.push_back(sample_->Note());
    if (complete_conditions_ == design_.conditions()) {
      DEME_ASSIGN_OR_RETURN(overview_.digest, digest_.Finish());
    }
    return absl::OkStatus();
  }

 private:
  const v1::Experiment& experiment() const { return design_.experiment(); }

  Texts Columns() const {
    Texts leading;
    if (design_.conditions() > 1) leading.emplace_back("condition");
    for (const LabelColumn& key : keys_) leading.push_back(key.name);
    leading.emplace_back("n");
    return reporting_.OverviewColumns(design_, std::move(leading));
  }

  void AddRows(const Condition& condition, int64_t runs) {
    Texts leading;
    if (design_.conditions() > 1) leading.push_back(std::to_string(condition.index));
    for (const LabelColumn& key : keys_) {
      const double range = FactorRange(experiment(), design_.columns()[key.index]);
      leading.push_back(Shortened(condition.cells[key.index], range));
    }
    leading.push_back(std::to_string(runs));
    for (Texts& row : reporting_.OverviewRows(design_, *outcomes_, std::move(leading))) {
      overview_.rows.push_back(std::move(row));
    }
  }

  void DropEmptyColumns() {
    std::vector<Texts>& rows = overview_.rows;
    for (auto column = std::ssize(overview_.columns) - 1; column >= 0 && !rows.empty(); --column) {
      if (std::ranges::any_of(rows, [&](const Texts& row) { return !row[column].empty(); }))
        continue;
      overview_.columns.erase(overview_.columns.begin() + column);
      for (Texts& row : rows) row.erase(row.begin() + column);
    }
  }

  void NoteCount(const std::string& what, int64_t count) {
    if (count > 0) overview_.notes.push_back(absl::StrCat(what, ": ", count));
  }

  const Design& design_;
  Overview& overview_;
  const Reporting& reporting_;
  std::vector<LabelColumn> keys_;
  // Each with the runs that it applies to.
  std::vector<std::pair<Reporting::Caveat, int64_t>> caveats_;
  std::optional<SampleGroups> sample_;
  Digest digest_;
  // Only for a condition that may be shown.
  std::optional<Outcomes> outcomes_;
  int64_t conditions_with_runs_ = 0;
  int64_t complete_conditions_ = 0;
  int64_t imprecise_ = 0;
  int64_t unwatched_ = 0;
  int64_t failures_ = 0;
};

}  // namespace

std::unique_ptr<Reader> OverviewWriter(const Design& design, Overview& overview) {
  return std::make_unique<OverviewReader>(design, overview);
}

absl::StatusOr<Overview> MakeOverview(const Design& design, const StretchSource& source) {
  Overview overview;
  DEME_RETURN_IF_ERROR(ReadResults(design, source, {OverviewWriter(design, overview).get()}));
  return overview;
}

}  // namespace deme::results
