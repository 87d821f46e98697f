#include "core/results/reader.h"

#include <memory>
#include <optional>
#include <utility>

#include "core/math/course_hash.h"
#include "core/model/registry.h"
#include "core/model/stop_rule.h"

namespace deme::results {
namespace {

absl::Status Damaged(const v1::Block& block, const std::string& cause) {
  return absl::DataLossError(absl::StrCat("the stored results of condition ", block.condition(),
                                          ", replicate ", block.first_replicate(),
                                          " do not fit the experiment: ", cause));
}

// Readers look for a run's champions in its latest stretch, which holds only those that are news.
void CarryChampions(v1::EvolutionRecord& from, v1::EvolutionRecord& to) {
  using Champion = v1::EvolutionRecord::Champion;
  const auto carry = [](const Champion& earlier, Champion& later) {
    *later.mutable_creature() = earlier.creature();
    later.set_generation(earlier.generation());
  };
  for (int i = 0; i < to.runs_size(); ++i) {
    v1::EvolutionRecord::Run& earlier = *from.mutable_runs(i);
    v1::EvolutionRecord::Run& later = *to.mutable_runs(i);
    if (earlier.has_first() && !later.has_first()) carry(earlier.first(), *later.mutable_first());
    if (earlier.has_best() && !later.has_best()) carry(earlier.best(), *later.mutable_best());
    // Clearing would keep their memory.
    delete earlier.release_first();
    delete earlier.release_best();
  }
}

// Gathers stretches into blocks and blocks into conditions.
class Gatherer {
 public:
  Gatherer(const Design& design, const std::vector<Reader*>& readers)
      : design_(design), readers_(readers) {}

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
    DEME_RETURN_IF_ERROR(Check(stretch));
    if (!stretch.failure().empty()) {
      block_->status = RunStatus::kFailed;
      block_->failure = stretch.failure();
      return absl::OkStatus();
    }
    if (stretch.end_step() > condition_->last_step) block_->status = RunStatus::kDone;
    std::vector<v1::Stretch>& stretches = block_->stretches;
    stretches.push_back(stretch);
    if (stretches.size() > 1 && stretch.has_evolution()) {
      CarryChampions(*stretches.end()[-2].mutable_evolution(),
                     *stretches.back().mutable_evolution());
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
    DEME_ASSIGN_OR_RETURN(v1::Model settings, design_.Settings(index));
    DEME_ASSIGN_OR_RETURN(model_, SimulatorFor(settings));
    if (design_.experiment().has_stop_when()) {
      DEME_ASSIGN_OR_RETURN(gauge_,
                            PrecisionGauge::Create(design_.experiment().stop_when(), settings));
    }
    const int64_t last_step = model_->Shape(settings, design_.experiment().record()).last_step;
    condition_ = Condition{index, std::move(settings), design_.Cells(index), last_step};
    replicates_ = design_.Replicates(index);
    counts_ = {};
    decided_ = false;
    for (Reader* reader : readers_) DEME_RETURN_IF_ERROR(reader->BeginCondition(*condition_));
    return absl::OkStatus();
  }

  // Readers index records without further checks.
  absl::Status Check(const v1::Stretch& stretch) const {
    const v1::Block& block = stretch.block();
    if (block.runs() != block_->block.runs() || block.runs() < 1 || block.first_replicate() < 0 ||
        block.runs() > replicates_ - block.first_replicate()) {
      return Damaged(block, "no such replicates");
    }
    if (!stretch.failure().empty()) return absl::OkStatus();
    const int64_t next_step = block_->stretches.empty() ? 0 : block_->stretches.back().end_step();
    if (stretch.first_step() != next_step || stretch.end_step() <= next_step ||
        stretch.end_step() > condition_->last_step + 1) {
      return Damaged(block, "steps are missing or out of range");
    }
    if (stretch.hashes().size() != static_cast<size_t>(block.runs()) * CourseHash::kSize) {
      return Damaged(block, "hashes are missing");
    }
    const absl::Status fits =
        model_->CheckRecord(condition_->settings, design_.experiment().record(), stretch);
    return fits.ok() ? fits : Damaged(block, MessageOf(fits));
  }

  absl::Status EndBlock() {
    if (!block_) return absl::OkStatus();
    const int64_t runs = block_->block.runs();
    const RunStatus status = block_->status;
    if (status == RunStatus::kDone) counts_.done += runs;
    if (status == RunStatus::kPartial) counts_.partial += runs;
    if (status == RunStatus::kFailed) counts_.failed += runs;

    block_->counted =
        status == RunStatus::kDone && block_->block.first_replicate() == counts_.counted;
    if (block_->counted) counts_.counted += runs;
    // Deciding again here makes the digest follow from the runs alone, whatever else is stored.
    if (block_->counted && gauge_) {
      gauge_->Add(block_->stretches.back());
      decided_ =
          IsLook(design_.experiment().stop_when(), counts_.counted) && gauge_->PreciseEnough();
    }
    for (Reader* reader : readers_) DEME_RETURN_IF_ERROR(reader->AddBlock(*condition_, *block_));
    block_.reset();
    return absl::OkStatus();
  }

  const Design& design_;
  const std::vector<Reader*>& readers_;

  std::optional<Condition> condition_;
  const Simulator* model_ = nullptr;
  int64_t replicates_ = 0;
  RunCounts counts_;
  std::unique_ptr<PrecisionGauge> gauge_;
  bool decided_ = false;
  std::optional<StoredBlock> block_;
};

}  // namespace

absl::Status ReadResults(const Design& design, const StretchSource& source,
                         const std::vector<Reader*>& readers, ConditionRange range) {
  for (Reader* reader : readers) DEME_RETURN_IF_ERROR(reader->BeginJob());
  Gatherer gatherer(design, readers);
  DEME_RETURN_IF_ERROR(
      source.Scan({.first_condition = range.first, .end_condition = range.end},
                  [&](const v1::Stretch& stretch) { return gatherer.Add(stretch); }));
  DEME_RETURN_IF_ERROR(gatherer.EndCondition());
  for (Reader* reader : readers) DEME_RETURN_IF_ERROR(reader->EndJob());
  return absl::OkStatus();
}

}  // namespace deme::results
