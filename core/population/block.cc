#include "core/population/block.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/base/refusal.h"

namespace deme::population {
namespace {

// No block that a scheduler makes comes near this.
constexpr int64_t kMaxBlockBytes = int64_t{1} << 30;

}  // namespace

absl::StatusOr<std::unique_ptr<Block>> Block::Open(std::unique_ptr<Problem> problem,
                                                   const v1::BlockTask& task) {
  std::unique_ptr<Block> block(new Block(std::move(problem), task));
  const Schedule& schedule = block->schedule_;
  const int64_t runs = task.block().runs();
  if (runs < 1 || runs > kMaxBlockBytes / schedule.StateBytes() ||
      (schedule.max_steps > 0 && runs > 1) || task.block().first_replicate() < 0) {
    return Refusal("a block cannot have ", runs, " runs from replicate ",
                   task.block().first_replicate());
  }
  if (task.first_step() < 0 || task.end_step() <= task.first_step() ||
      task.end_step() > schedule.last_generation + 1 || task.record().every() < 1) {
    return Refusal("the task's generations are not those of its runs");
  }
  if (task.states_size() != (task.first_step() == 0 ? 0 : runs)) {
    return Refusal("the task has ", task.states_size(), " states for ", runs, " runs");
  }

  for (int i = 0; i < runs; ++i) {
    const uint64_t replicate = static_cast<uint64_t>(task.block().first_replicate()) + i;
    Run& run =
        block->runs_.emplace_back(block->problem(), schedule, RunSeed{task.seed(), replicate});
    if (task.first_step() == 0) continue;
    DEME_RETURN_IF_ERROR(WithContext(run.Load(task.states(i), task.first_step()),
                                     absl::StrCat("the state of replicate ", replicate)));
  }
  if (block->finished()) return Refusal("the run has used up its steps already");
  block->newest_.resize(runs);
  block->StartStretch();
  return block;
}

Block::Block(std::unique_ptr<Problem> problem, const v1::BlockTask& task)
    : problem_(std::move(problem)),
      schedule_(*problem_),
      block_(task.block()),
      record_every_(task.record().every()),
      end_generation_(task.end_step()) {
  problem_->SetRecord(task.record());
}

void Block::CloseGeneration(std::span<const GenerationSummary> summaries) {
  const int64_t generation = next_generation();
  for (size_t i = 0; i < runs_.size(); ++i) {
    newest_[i] =
        runs_[i].CloseGeneration(summaries.subspan(i * schedule_.islands, schedule_.islands));
    problem_->AddGeneration(runs_[i], stretch_);
  }
  if (generation % record_every_ == 0) AddRows();
}

absl::Status Block::HoldFinals(Watch& watch) {
  while (runs_.front().ended()) {
    // The runs' exams are held together, to fill the lanes.
    std::vector<Exam*> exams;
    std::vector<Examinee> examinees;
    for (Run& run : runs_) {
      const size_t held = run.exams().size();
      std::ranges::move(problem_->NextExams(run), std::back_inserter(run.exams()));
      for (Exam& exam : std::span(run.exams()).subspan(held)) {
        exams.push_back(&exam);
        examinees.push_back({exam.entrant.individual->genome(), run.seed(), exam.kind});
      }
    }
    if (exams.empty()) break;
    DEME_ASSIGN_OR_RETURN(std::vector<std::string> verdicts, problem_->Examine(examinees, watch));
    for (size_t i = 0; i < exams.size(); ++i) exams[i]->verdict = std::move(verdicts[i]);
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::Stretch> Block::TakeStretch(Watch& watch) {
  const int64_t newest = next_generation() - 1;
  if (newest >= stretch_.first_step() && newest % record_every_ != 0) AddRows();
  v1::Stretch stretch = std::move(stretch_);
  stretch.set_end_step(next_generation());
  stretch.set_spent(runs_.front().spent());
  StartStretch();

  for (const Run& run : runs_) {
    if (!watch.Pulse()) return Cancelled();
    stretch.mutable_hashes()->append(run.hash().bytes());
    stretch.add_states(run.Save());
  }
  DEME_RETURN_IF_ERROR(problem_->FinishRecord(runs_, stretch, watch));
  return stretch;
}

void Block::StartStretch() {
  stretch_.Clear();
  *stretch_.mutable_block() = block_;
  stretch_.set_first_step(next_generation());
}

void Block::AddRows() {
  for (int i = 0; i < std::ssize(runs_); ++i) problem_->AddRow(i, newest_[i], stretch_);
}

}  // namespace deme::population
