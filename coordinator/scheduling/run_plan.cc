#include "coordinator/scheduling/run_plan.h"

#include <algorithm>

#include "coordinator/scheduling/limits.h"
#include "core/model/steps.h"

namespace deme {
namespace {

// What is left of `block` after its first `runs`.
v1::Block Rest(const v1::Block& block, int64_t runs) {
  return MakeBlock(block.condition(), block.first_replicate() + runs, block.runs() - runs);
}

RunLength LengthOf(const RunShape& shape) { return {shape.last_step, shape.budget}; }

}  // namespace

int64_t Progress(const RunShape& shape, int64_t end_step, int64_t spent) {
  if (shape.counts_steps) return LengthOf(shape).Progress(end_step, spent);
  return LengthOf(shape).IsReached(end_step, spent) ? 1 : 0;
}

RunPlan::RunPlan(JobId job, const Workload& workload, Ledger& ledger)
    : job_(job),
      workload_(&workload),
      ledger_(&ledger),
      abreast_(workload.conditions() > 1 && workload.conditions() <= limits::kConditionsAbreast),
      total_(workload.TotalProgress()) {}

absl::Status RunPlan::Load(std::set<int64_t> busy, Watch& watch) {
  DEME_ASSIGN_OR_RETURN(stored_conditions_, ledger_->EndCondition(job_));
  busy_ = std::move(busy);
  if (!busy_.empty()) stored_conditions_ = std::max(stored_conditions_, *busy_.rbegin() + 1);
  for (; next_condition_ < stored_conditions_; ++next_condition_) {
    if (!watch.Pulse()) return absl::CancelledError("the plan is no longer wanted");
    if (busy_.contains(next_condition_)) continue;
    DEME_RETURN_IF_ERROR(Open(next_condition_, {}));
    // An extension leaves every condition of a sweep open, and settings are most of their size.
    Park(next_condition_);
  }
  return OpenDue();
}

absl::Status RunPlan::Begin(const std::vector<v1::Block>& taken) {
  std::map<int64_t, std::vector<v1::Block>> taken_of;
  for (const v1::Block& block : taken) taken_of[block.condition()].push_back(block);
  for (const int64_t index : std::exchange(busy_, {})) {
    DEME_RETURN_IF_ERROR(Open(index, taken_of[index]));
  }
  for (const v1::Block& block : taken) {
    if (!waiting_.contains(PlaceOf(KeyOf(block)))) {
      return absl::InternalError("a task under way has no place in the extended job");
    }
    Take(KeyOf(block), block.runs());
  }
  return DropUnwanted();
}

absl::Status RunPlan::DropUnwanted() {
  for (const v1::Block& block : std::exchange(unwanted_, {})) {
    DEME_RETURN_IF_ERROR(ledger_->DropBlock(job_, block));
  }
  return absl::OkStatus();
}

absl::Status RunPlan::OpenDue() {
  while (next_condition_ < workload_->conditions() &&
         (waiting_.empty() || waiting_.begin()->first >= PlaceOf({next_condition_, 0}))) {
    DEME_RETURN_IF_ERROR(OpenNext());
  }
  return absl::OkStatus();
}

absl::StatusOr<const RunPlan::Waiting*> RunPlan::Front() {
  DEME_RETURN_IF_ERROR(OpenDue());
  if (waiting_.empty()) return nullptr;
  const Waiting& front = waiting_.begin()->second;
  DEME_RETURN_IF_ERROR(Unpark(front.block.condition()));
  return &front;
}

absl::StatusOr<const RunPlan::Waiting*> RunPlan::FrontOf(int64_t index) {
  while (next_condition_ <= index) {
    DEME_RETURN_IF_ERROR(OpenNext());
    Park(next_condition_ - 1);
  }
  if (!open_.contains(index)) return nullptr;
  for (const auto& [place, waiting] : waiting_) {
    if (waiting.block.condition() == index) return &waiting;
  }
  return nullptr;
}

absl::Status RunPlan::Unpark(int64_t index) {
  TurnTo(index);
  if (OpenCondition& open = open_.at(index); std::exchange(open.parked, false)) {
    DEME_ASSIGN_OR_RETURN(Condition again, workload_->Open(index));
    open.condition.settings = std::move(again.settings);
  }
  return absl::OkStatus();
}

void RunPlan::Park(int64_t index) {
  const auto open = open_.find(index);
  if (open == open_.end()) return;
  open->second.condition.settings = v1::Model();
  open->second.parked = true;
}

void RunPlan::TurnTo(int64_t index) {
  if (!abreast_ || index == current_condition_) return;
  const auto last = open_.find(std::exchange(current_condition_, index));
  if (last != open_.end() && last->second.bulky) Park(last->first);
}

v1::Block RunPlan::Take(BlockKey key, int64_t runs) {
  const Waiting waiting = std::move(waiting_.extract(PlaceOf(key)).mapped());
  waiting_runs_ -= waiting.block.runs();
  Wait(Rest(waiting.block, runs), 0, waiting.singly);
  return MakeBlock(key.first, key.second, runs);
}

v1::Block RunPlan::KeepFirst(const v1::Block& taken) {
  Wait(Rest(taken, 1), 0);
  return MakeBlock(taken.condition(), taken.first_replicate(), 1);
}

absl::Status RunPlan::Record(const v1::Block& taken, const SealedStretch& stretch,
                             const std::set<std::string>& workers) {
  const bool finishes =
      LengthOf(condition(taken.condition()).shape).IsReached(stretch.end_step, stretch.spent);
  DEME_RETURN_IF_ERROR(ledger_->PutStretch(job_, stretch, workers, finishes));
  Wait(Rest(taken, stretch.block.runs()), 0);
  Advance(stretch.block, stretch.first_step, stretch.end_step, stretch.spent);
  DEME_RETURN_IF_ERROR(Review(taken.condition()));
  return DropUnwanted();
}

absl::Status RunPlan::GiveUp(const v1::Block& taken, int64_t step, const std::string& cause) {
  if (taken.runs() > 1) {
    done_ -= taken.runs() * Progress(condition(taken.condition()).shape, step, 0);
    Wait(taken, 0, /*singly=*/true);
    return ledger_->DropBlock(job_, taken);
  }
  v1::Stretch failure;
  *failure.mutable_block() = taken;
  failure.set_first_step(step);
  failure.set_end_step(step);
  failure.set_spent(Spent(KeyOf(taken)));
  failure.set_failure(cause);
  DEME_ASSIGN_OR_RETURN(const SealedStretch sealed, ledger_->SealStretch(job_, failure, [] {}));
  DEME_RETURN_IF_ERROR(ledger_->PutStretch(job_, sealed, {}, /*finishes=*/false));
  CountFailure(taken, cause);
  return Review(taken.condition());
}

void RunPlan::NoteStepWork(int64_t index, double work) {
  double& mean = open_.at(index).step_work;
  mean = mean == 0 ? work : (mean + work) / 2;
}

int64_t RunPlan::Spent(BlockKey key) const {
  const std::map<int64_t, int64_t>& spent = open_.at(key.first).spent;
  return spent.contains(key.second) ? spent.at(key.second) : 0;
}

absl::Status RunPlan::Open(int64_t index, const std::vector<v1::Block>& taken) {
  absl::StatusOr<Condition> opened = workload_->Open(index);
  if (!opened.ok()) return WithContext(opened.status(), absl::StrCat("condition ", index));
  OpenCondition& open = open_[index];
  open.condition = *std::move(opened);
  open.bulky = abreast_ && open.condition.settings.ByteSizeLong() * workload_->conditions() >
                               limits::kKeptSettingsBytes;
  TurnTo(index);
  if (index < stored_conditions_) {
    DEME_ASSIGN_OR_RETURN(const std::vector<BlockProgress> blocks, ledger_->Blocks(job_, index));
    for (const BlockProgress& block : blocks) open.stored[block.first_replicate] = block;
  }
  // Each then waits by itself, where `Begin` finds it.
  for (const v1::Block& block : taken) {
    open.stored.try_emplace(
        block.first_replicate(),
        BlockProgress{
            .first_replicate = block.first_replicate(), .runs = block.runs(), .has_states = true});
  }
  typical_runs_ = open.condition.replicates;
  if (open.condition.gauge) {
    typical_runs_ =
        std::min<int64_t>(typical_runs_, workload_->experiment().stop_when().min_replicates());
  }
  DEME_RETURN_IF_ERROR(Want(index, typical_runs_));
  return Review(index);
}

absl::Status RunPlan::Want(int64_t index, int64_t replicates) {
  OpenCondition& open = open_.at(index);
  int64_t next = std::exchange(open.wanted, replicates);
  unsettled_runs_ += replicates - next;
  while (!open.stored.empty() && open.stored.begin()->first < replicates) {
    const BlockProgress stored = open.stored.extract(open.stored.begin()).mapped();
    const bool crosses_look = stored.first_replicate + stored.runs > replicates;
    DEME_ASSIGN_OR_RETURN(const int64_t spent, StoredSpent(index, stored));
    const bool cannot_go_on = !LengthOf(open.condition.shape).IsReached(stored.end_step, spent) &&
                              !stored.has_states && !stored.failed;
    if (crosses_look || cannot_go_on) {
      unwanted_.push_back(MakeBlock(index, stored.first_replicate, 1));
      continue;
    }
    Wait(MakeBlock(index, next, stored.first_replicate - next), 0);
    DEME_RETURN_IF_ERROR(Adopt(index, stored, spent));
    next = stored.first_replicate + stored.runs;
  }
  Wait(MakeBlock(index, next, replicates - next), 0);
  return absl::OkStatus();
}

absl::StatusOr<int64_t> RunPlan::StoredSpent(int64_t index, const BlockProgress& stored) const {
  if (condition(index).shape.budget == 0 || stored.end_step == 0) return 0;
  DEME_ASSIGN_OR_RETURN(const v1::Stretch last,
                        ledger_->LastStretch(job_, MakeBlock(index, stored.first_replicate, 1)));
  return last.spent();
}

absl::Status RunPlan::Adopt(int64_t index, const BlockProgress& stored, int64_t spent) {
  const v1::Block block = MakeBlock(index, stored.first_replicate, stored.runs);
  if (!stored.failed) {
    Advance(block, 0, stored.end_step, spent);
    return absl::OkStatus();
  }
  DEME_ASSIGN_OR_RETURN(const v1::Stretch failure, ledger_->LastStretch(job_, block));
  done_ += Progress(condition(index).shape, stored.end_step, spent);
  CountFailure(block, failure.failure());
  return absl::OkStatus();
}

absl::Status RunPlan::Review(int64_t index) {
  OpenCondition& open = open_.at(index);
  while (open.settled == open.wanted) {
    DEME_ASSIGN_OR_RETURN(const bool needs_more, NeedsMoreRuns(index));
    if (needs_more) {
      const int64_t next_look = open.wanted + workload_->experiment().stop_when().step();
      DEME_RETURN_IF_ERROR(Want(index, std::min(open.condition.replicates, next_look)));
      continue;
    }
    if (!open.has_failure) {
      const RunShape& shape = open.condition.shape;
      total_ -= (open.condition.replicates - open.wanted) * Progress(shape, shape.last_step + 1, 0);
      // Longer runs can make the rule stop sooner than it did before an extension.
      for (const auto& [first_replicate, surplus] : open.stored) {
        unwanted_.push_back(MakeBlock(index, first_replicate, 1));
      }
    }
    open_.erase(index);
    break;
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> RunPlan::NeedsMoreRuns(int64_t index) {
  OpenCondition& open = open_.at(index);
  if (open.wanted == open.condition.replicates || open.has_failure) return false;
  for (const int64_t first_replicate : std::exchange(open.ungauged, {})) {
    DEME_ASSIGN_OR_RETURN(const v1::Stretch last,
                          ledger_->LastStretch(job_, MakeBlock(index, first_replicate, 1)));
    open.condition.gauge->Add(last);
  }
  return !open.condition.gauge->PreciseEnough();
}

void RunPlan::Wait(const v1::Block& block, int64_t step, bool singly) {
  if (block.runs() == 0) return;
  waiting_[PlaceOf(KeyOf(block))] = {block, step, singly};
  waiting_runs_ += block.runs();
}

void RunPlan::Advance(const v1::Block& block, int64_t first_step, int64_t end_step, int64_t spent) {
  OpenCondition& open = open_.at(block.condition());
  const RunShape& shape = open.condition.shape;
  done_ += block.runs() *
           (Progress(shape, end_step, spent) - Progress(shape, first_step, Spent(KeyOf(block))));
  if (!LengthOf(shape).IsReached(end_step, spent)) {
    if (spent > 0) open.spent[block.first_replicate()] = spent;
    Wait(block, end_step);
    return;
  }
  open.spent.erase(block.first_replicate());
  open.settled += block.runs();
  unsettled_runs_ -= block.runs();
  if (open.condition.gauge) open.ungauged.insert(block.first_replicate());
}

void RunPlan::CountFailure(const v1::Block& block, const std::string& cause) {
  OpenCondition& open = open_.at(block.condition());
  open.has_failure = true;
  ++open.settled;
  --unsettled_runs_;
  if (++failed_runs_ == 1) {
    first_failure_ = absl::StrCat("condition ", block.condition(), ", replicate ",
                                  block.first_replicate(), ": ", cause);
  }
}

}  // namespace deme
