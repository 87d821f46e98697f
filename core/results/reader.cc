#include "core/results/reader.h"

#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "core/experiment/budget.h"
#include "core/experiment/settings.h"
#include "core/math/course_hash.h"
#include "core/model/registry.h"
#include "core/model/stop_rule.h"
#include "core/results/reporting.h"

namespace deme::results {
namespace {

absl::Status Damaged(const v1::Block& block, const std::string& cause) {
  return absl::DataLossError(absl::StrCat("the stored results of condition ", block.condition(),
                                          ", replicate ", block.first_replicate(),
                                          " do not fit the experiment: ", cause));
}

bool IsWithin(const v1::Stretch& stretch, const ScanOptions& range) {
  const v1::Block& block = stretch.block();
  return block.condition() == range.first_condition && stretch.failure().empty() &&
         block.first_replicate() < range.end_replicate &&
         block.first_replicate() + block.runs() > range.first_replicate &&
         stretch.first_step() < range.end_step && stretch.end_step() > range.first_step;
}

// Gathers stretches into blocks and blocks into conditions.
class Gatherer {
 public:
  Gatherer(const Design& design, const StretchSource& source, const std::vector<Reader*>& readers)
      : design_(design), source_(source), readers_(readers), reporting_(design.model().reporting) {}

  absl::Status Add(const v1::Stretch& stretch) {
    const v1::Block& block = stretch.block();
    if (!condition_ || condition_->index != block.condition()) {
      DEME_RETURN_IF_ERROR(EndCondition());
      DEME_RETURN_IF_ERROR(BeginCondition(block));
    } else if (block_ && block_->block.first_replicate() != block.first_replicate()) {
      DEME_RETURN_IF_ERROR(EndBlock());
    }
    if (decided_) return absl::OkStatus();

    if (!block_) block_ = StoredBlock{.block = block};
    if (block.runs() != block_->block.runs()) return Damaged(block, "no such replicates");
    DEME_RETURN_IF_ERROR(Check(stretch));
    if (!stretch.failure().empty()) {
      block_->status = RunStatus::kFailed;
      block_->failure = stretch.failure();
      return absl::OkStatus();
    }
    if (stretch.first_step() != (block_->last ? block_->last->end_step() : 0) ||
        block_->status == RunStatus::kDone) {
      return Damaged(block, "steps are missing or out of range");
    }
    if (condition_->IsEndedBy(stretch)) block_->status = RunStatus::kDone;
    if (block_->last) {
      reporting_.Update(*block_->last, stretch);
    } else {
      block_->last = stretch;
    }
    return absl::OkStatus();
  }

  absl::Status EndCondition() {
    if (!condition_) return absl::OkStatus();
    DEME_RETURN_IF_ERROR(EndBlock());
    counts_.precise = gauge_ && gauge_->PreciseEnough();
    counts_.complete = decided_ || counts_.counted == replicates_;
    for (Reader* reader : readers_)
      DEME_RETURN_IF_ERROR(reader->EndCondition(*condition_, counts_));
    condition_.reset();
    return absl::OkStatus();
  }

 private:
  absl::Status BeginCondition(const v1::Block& block) {
    const int64_t index = block.condition();
    if (index < 0 || index >= design_.conditions()) return Damaged(block, "no such condition");
    settings_.reset();  // So that its memory serves again.
    DEME_ASSIGN_OR_RETURN(settings_, design_.SharedSettings(index));
    const v1::Model& settings = *settings_;
    DEME_ASSIGN_OR_RETURN(simulator_, SimulatorFor(settings));
    if (design_.experiment().has_stop_when()) {
      DEME_ASSIGN_OR_RETURN(gauge_,
                            PrecisionGauge::Create(design_.experiment().stop_when(), settings));
    }
    condition_.emplace(Condition{index, settings, design_.Cells(index), LengthOf(settings),
                                 std::bind_front(&Gatherer::Rescan, this), BudgetOf(settings)});
    replicates_ = design_.Replicates(index);
    counts_ = {};
    next_counted_ = 0;
    decided_ = false;
    for (Reader* reader : readers_) DEME_RETURN_IF_ERROR(reader->BeginCondition(*condition_));
    return absl::OkStatus();
  }

  absl::Status Rescan(ScanOptions range, const StretchSource::Visitor& visit) const {
    range.first_condition = condition_->index;
    range.end_condition = condition_->index + 1;
    return source_.Scan(range, [&](const v1::Stretch& stretch) {
      if (!IsWithin(stretch, range)) return absl::OkStatus();
      DEME_RETURN_IF_ERROR(Check(stretch));
      return visit(stretch);
    });
  }

  // Readers index records without further checks.
  absl::Status Check(const v1::Stretch& stretch) const {
    const v1::Block& block = stretch.block();
    if (block.runs() < 1 || block.first_replicate() < 0 ||
        block.runs() > replicates_ - block.first_replicate()) {
      return Damaged(block, "no such replicates");
    }
    if (!stretch.failure().empty()) return absl::OkStatus();
    if (stretch.first_step() < 0 || stretch.end_step() <= stretch.first_step() ||
        stretch.end_step() > condition_->last_step + 1) {
      return Damaged(block, "steps are missing or out of range");
    }
    if (stretch.hashes().size() != static_cast<size_t>(block.runs()) * CourseHash::kSize) {
      return Damaged(block, "hashes are missing");
    }
    const absl::Status fits =
        simulator_->CheckRecord(condition_->settings, design_.experiment().record(), stretch);
    return fits.ok() ? fits : Damaged(block, MessageOf(fits));
  }

  absl::Status EndBlock() {
    if (!block_) return absl::OkStatus();
    const int64_t runs = block_->block.runs();
    const RunStatus status = block_->status;
    if (status == RunStatus::kDone) counts_.done += runs;
    if (status == RunStatus::kPartial) counts_.partial += runs;
    if (status == RunStatus::kFailed) counts_.failed += runs;

    const bool is_next = block_->block.first_replicate() == next_counted_;
    const bool is_passed_over = status == RunStatus::kFailed && design_.runs_programs() && !gauge_;
    block_->counted = is_next && status == RunStatus::kDone;
    if (block_->counted) counts_.counted += runs;
    if (block_->counted || (is_next && is_passed_over)) next_counted_ += runs;
    // Deciding again here makes the digest follow from the runs alone, whatever else is stored.
    if (block_->counted && gauge_) {
      gauge_->Add(*block_->last);
      decided_ =
          IsLook(design_.experiment().stop_when(), counts_.counted) && gauge_->PreciseEnough();
    }
    for (Reader* reader : readers_) DEME_RETURN_IF_ERROR(reader->AddBlock(*condition_, *block_));
    block_.reset();
    return absl::OkStatus();
  }

  const Design& design_;
  const StretchSource& source_;
  const std::vector<Reader*>& readers_;
  const Reporting& reporting_;

  std::shared_ptr<const v1::Model> settings_;
  std::optional<Condition> condition_;
  const Simulator* simulator_ = nullptr;
  int64_t replicates_ = 0;
  RunCounts counts_;
  // The replicate that statistics take next.
  int64_t next_counted_ = 0;
  std::unique_ptr<PrecisionGauge> gauge_;
  bool decided_ = false;
  std::optional<StoredBlock> block_;
};

}  // namespace

absl::Status ReadResults(const Design& design, const StretchSource& source,
                         const std::vector<Reader*>& readers, const ScanOptions& range) {
  for (Reader* reader : readers) DEME_RETURN_IF_ERROR(reader->LookAhead(source, range));
  for (Reader* reader : readers) DEME_RETURN_IF_ERROR(reader->BeginJob());
  Gatherer gatherer(design, source, readers);
  DEME_RETURN_IF_ERROR(
      source.Scan(range, [&](const v1::Stretch& stretch) { return gatherer.Add(stretch); }));
  DEME_RETURN_IF_ERROR(gatherer.EndCondition());
  for (Reader* reader : readers) DEME_RETURN_IF_ERROR(reader->EndJob());
  return absl::OkStatus();
}

}  // namespace deme::results
