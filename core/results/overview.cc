#include "core/results/overview.h"

#include <algorithm>
#include <optional>

#include "absl/strings/str_join.h"
#include "core/model/measure.h"
#include "core/models/creatures/evolution/measures.h"
#include "core/results/digest.h"
#include "core/results/outcomes.h"
#include "core/results/rounding.h"
#include "core/results/selector.h"
#include "core/results/table.h"

namespace deme::results {
namespace {

constexpr int64_t kConditionsShown = 12;
constexpr int64_t kFailuresShown = 3;
// Beyond these, a condition's number has to stand for its keys.
constexpr size_t kKeysShown = 3;

using Texts = std::vector<std::string>;

void Append(Texts& texts, const Texts& more) {
  texts.insert(texts.end(), more.begin(), more.end());
}

// A sample's values have many digits, and a whole section can be swept.
std::string Shortened(const std::string& cell) {
  constexpr size_t kLongest = 32;
  const Cell value = CellOf(cell);
  if (cell.size() > 8 && std::holds_alternative<double>(value)) {
    return RoundedText(std::get<double>(value));
  }
  if (cell.size() <= kLongest) return cell;
  size_t end = kLongest - 3;
  while (end > 0 && (cell[end] & 0xc0) == 0x80) --end;  // Not within a character.
  return cell.substr(0, end) + "...";
}

class OverviewReader final : public Reader {
 public:
  OverviewReader(const Design& design, Overview& overview)
      : design_(design), overview_(overview), keys_(LabelColumns(design)) {
    keys_.resize(std::min(keys_.size(), kKeysShown));
  }

  absl::Status BeginJob() override {
    overview_ = {.columns = Columns()};
    return absl::OkStatus();
  }

  absl::Status BeginCondition(const Condition& condition) override {
    outcomes_.reset();
    if (conditions_with_runs_ < kConditionsShown) outcomes_.emplace(condition.settings);
    return absl::OkStatus();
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
    }
    for (const v1::EvolutionRecord::Run& run : block.stretches.back().evolution().runs()) {
      if (IsStepSensitive(run.best())) ++step_sensitive_;
    }
    return absl::OkStatus();
  }

  absl::Status EndCondition(const Condition& condition, const RunCounts& counts) override {
    overview_.done_runs += counts.done;
    overview_.partial_runs += counts.partial;
    overview_.failed_runs += counts.failed;
    if (counts.complete) ++complete_conditions_;
    if (counts.complete && experiment().has_stop_when() && !counts.precise) ++imprecise_;
    if (counts.counted == 0) return absl::OkStatus();
    ++conditions_with_runs_;
    if (!outcomes_) return absl::OkStatus();
    if (by_species()) {
      AddSpeciesRows();
    } else {
      AddConditionRow(condition, counts.counted);
    }
    return absl::OkStatus();
  }

  absl::Status EndJob() override {
    DropEmptyColumns();
    NoteCount("More failed runs, in runs.csv", failures_ - kFailuresShown);
    NoteCount("More conditions, in outcomes.csv", conditions_with_runs_ - kConditionsShown);
    NoteCount("Conditions that used all their replicates without meeting stop_when", imprecise_);
    NoteCount("Champions that are invalid or much worse at a finer time step (step_sensitive)",
              step_sensitive_);
    if (complete_conditions_ == design_.conditions()) {
      DEME_ASSIGN_OR_RETURN(overview_.digest, digest_.Finish());
    }
    return absl::OkStatus();
  }

 private:
  const v1::Experiment& experiment() const { return design_.experiment(); }
  bool by_species() const { return experiment().has_ecosystem() && design_.conditions() == 1; }
  stats::Estimate Estimate(const std::string& measure) const {
    return (*outcomes_)[measure].tally.estimate();
  }

  Texts Columns() const {
    if (by_species()) {
      return {"species", "n", "final mean", "95% interval", "median", "extinct", "95% interval"};
    }
    Texts columns;
    if (design_.conditions() > 1) columns.emplace_back("condition");
    for (const LabelColumn& key : keys_) columns.push_back(key.name);
    columns.emplace_back("n");
    if (experiment().has_evolution()) {
      Append(columns, {"first fitness", "best fitness", "95% interval", "median", "invalid"});
    } else {
      for (const auto& species : experiment().ecosystem().species())
        columns.push_back(species.name());
      Append(columns, {"coexistence", "established"});
    }
    return columns;
  }

  void AddSpeciesRows() {
    for (const v1::Ecosystem::Species& species : experiment().ecosystem().species()) {
      const stats::Estimate extinct = Estimate("extinct_" + species.name());
      if (extinct.n == 0) continue;
      const auto& [tally, values] = (*outcomes_)["final_" + species.name()];
      const stats::Estimate last = tally.estimate();
      overview_.rows.push_back({species.name(), std::to_string(last.n), RoundedText(last.mean),
                                IntervalText(last.interval), RoundedText(values.Quantile(0.5)),
                                PercentText(extinct.mean), PercentIntervalText(extinct.interval)});
    }
  }

  void AddConditionRow(const Condition& condition, int64_t runs) {
    Texts& row = overview_.rows.emplace_back();
    if (design_.conditions() > 1) row.push_back(std::to_string(condition.index));
    for (const LabelColumn& key : keys_) row.push_back(Shortened(condition.cells[key.index]));
    row.push_back(std::to_string(runs));
    if (experiment().has_evolution()) {
      const auto& [tally, values] = (*outcomes_)["best_fitness"];
      Append(row, {RoundedText(Estimate("first_fitness").mean), RoundedText(tally.estimate().mean),
                   IntervalText(tally.estimate().interval), RoundedText(values.Quantile(0.5)),
                   PercentText(Estimate("invalid_share").mean)});
    } else {
      AddSpeciesCells(row);
    }
  }

  // A species that was never there gets an empty cell.
  void AddSpeciesCells(Texts& row) const {
    Texts newcomers;
    for (const v1::Ecosystem::Species& species : experiment().ecosystem().species()) {
      const std::string& name = species.name();
      const bool was_there = Estimate("extinct_" + name).n > 0;
      row.push_back(was_there ? RoundedText(Estimate("final_" + name).mean) : "");
      if (const stats::Estimate chance = Estimate("established_" + name); chance.n > 0) {
        newcomers.push_back(name + " " + PercentText(chance.mean));
      }
    }
    Append(row, {PercentText(Estimate("coexistence").mean), absl::StrJoin(newcomers, ", ")});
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

  void NoteCount(const char* what, int64_t count) {
    if (count > 0) overview_.notes.push_back(absl::StrCat(what, ": ", count));
  }

  const Design& design_;
  Overview& overview_;
  std::vector<LabelColumn> keys_;
  Digest digest_;
  // Only for a condition that may be shown.
  std::optional<Outcomes> outcomes_;
  int64_t conditions_with_runs_ = 0;
  int64_t complete_conditions_ = 0;
  int64_t imprecise_ = 0;
  int64_t failures_ = 0;
  int64_t step_sensitive_ = 0;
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
