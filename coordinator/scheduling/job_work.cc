#include "coordinator/scheduling/job_work.h"

#include <algorithm>
#include <utility>

#include "coordinator/scheduling/limits.h"
#include "core/base/version.h"
#include "core/math/course_hash.h"

namespace deme {
namespace {

absl::Status CheckExtent(const v1::BlockTask& task, const v1::Stretch& stretch) {
  const int64_t runs = stretch.block().runs();
  const int64_t fewest_runs = task.first_step() == 0 ? 1 : task.block().runs();
  if (KeyOf(stretch.block()) != KeyOf(task.block()) || runs < fewest_runs ||
      runs > task.block().runs()) {
    return absl::InvalidArgumentError("it is for other runs");
  }
  if (stretch.first_step() != task.first_step() || stretch.end_step() <= task.first_step() ||
      stretch.end_step() > task.end_step()) {
    return absl::InvalidArgumentError("it is for other steps");
  }
  const bool needs_states = stretch.end_step() < task.end_step() || !stretch.states().empty();
  if (stretch.hashes().size() != static_cast<size_t>(runs) * CourseHash::kSize ||
      (needs_states && stretch.states_size() != runs) || !stretch.failure().empty()) {
    return absl::InvalidArgumentError("it lacks a hash or a state for each run");
  }
  return absl::OkStatus();
}

v1::Block RunAt(BlockKey key) { return MakeBlock(key.first, key.second, 1); }

absl::Status CheckWork(const v1::TaskResult& result) {
  if (result.work() >= 0 && result.work() < 1e18) return absl::OkStatus();
  return absl::InvalidArgumentError("its amount of work is out of range");
}

absl::Status ReadStates(Ledger& ledger, const Sealed& sealed, v1::BlockTask& task) {
  v1::Stretch last;
  DEME_RETURN_IF_ERROR(ledger.Read(sealed, last));
  task.mutable_states()->Swap(last.mutable_states());
  return absl::OkStatus();
}

v1::KeptPiece PlaceOfPiece(const SpreadDriver::Piece& piece) {
  v1::KeptPiece kept;
  kept.set_step(piece.step);
  kept.set_first_item(piece.first);
  kept.set_items(piece.items);
  kept.set_seconds(piece.seconds);
  kept.set_protocol(kProtocolVersion);
  return kept;
}

// A block's result on its way into the ledger.
struct Delivery {
  // Touches nothing else of the scheduler's.
  void CheckAndSeal(JobId job, Ledger& ledger, ChoreWatch& watch) {
    v1::Stretch& stretch = *result->mutable_stretch();
    checked = CheckWork(*result);
    if (checked.ok()) checked = CheckExtent(*asked, stretch);
    if (checked.ok()) checked = simulator->CheckRecord(asked->model(), asked->record(), stretch);
    if (checked.ok()) sealed = ledger.SealStretch(job, stretch, [&] { watch.AllowCommit(); });
  }

  const Simulator* simulator = nullptr;
  const v1::BlockTask* asked = nullptr;
  std::shared_ptr<v1::TaskResult> result;
  // A chore outside the event cannot count on the task to stay, or on the workload.
  std::optional<v1::BlockTask> own_task;
  std::shared_ptr<const Workload> workload;

  absl::Status checked;
  absl::StatusOr<SealedStretch> sealed = absl::CancelledError("not sealed yet");
};

}  // namespace

JobWork::JobWork(JobId job, std::shared_ptr<const Workload> workload, const WorkTools& tools)
    : job_(job),
      workload_(std::move(workload)),
      tools_(tools),
      plan_(job, *workload_, tools.ledger) {}

absl::StatusOr<std::unique_ptr<JobWork>> JobWork::Load(JobId job,
                                                       std::shared_ptr<const Workload> workload,
                                                       const WorkTools& tools,
                                                       std::set<int64_t> busy, Watch& watch) {
  std::unique_ptr<JobWork> work(new JobWork(job, std::move(workload), tools));
  DEME_RETURN_IF_ERROR(work->plan_.Load(std::move(busy), watch));
  if (work->workload_->runs_programs()) DEME_RETURN_IF_ERROR(work->LoadNames(watch));
  return work;
}

absl::Status JobWork::LoadNames(Watch& watch) {
  DEME_ASSIGN_OR_RETURN(const int64_t conditions, tools_.ledger.EndCondition(job_));
  for (int64_t condition = 0; condition < conditions; ++condition) {
    DEME_ASSIGN_OR_RETURN(const auto blocks, tools_.ledger.Blocks(job_, condition));
    for (const BlockProgress& stored : blocks) {
      if (!watch.Pulse()) return absl::CancelledError("the job is no longer wanted");
      if (stored.failed) continue;
      const v1::Block block = MakeBlock(condition, stored.first_replicate, stored.runs);
      DEME_ASSIGN_OR_RETURN(const v1::Stretch last, tools_.ledger.LastStretch(job_, block));
      names_.Add(last.plain()).IgnoreError();
    }
  }
  return absl::OkStatus();
}

void JobWork::TakePlanOf(JobWork& successor) {
  plan_ = std::move(successor.plan_);
  workload_ = successor.workload_;
  scouts_.clear();
  failed_scouts_ = 0;
}

absl::StatusOr<std::optional<Assignment>> JobWork::Next(SessionId worker, double now) {
  for (const auto& [key, driver] : spread_) {
    if (driver.uncut_items() == 0) continue;
    if (!HasRoomForPiece()) {
      for (auto& [other, its_driver] : spread_) its_driver.ReportRoom();
      return std::nullopt;
    }
    if (std::optional<Assignment> piece = CutPiece(key, worker, now)) return piece;
  }

  DEME_ASSIGN_OR_RETURN(const std::optional<BlockKey> scout, NextScout());
  if (scout) return TakeRun(*scouts_.insert(*scout).first);

  while (results_in_hand_ < limits::kLargeResultsInHand) {
    DEME_ASSIGN_OR_RETURN(const RunPlan::Waiting* waiting, plan_.Front());
    if (waiting == nullptr) break;
    const BlockKey key = KeyOf(waiting->block);
    const bool divisible = waiting->step == 0;
    // Only as pieces can a search's candidates be kept, and tried elsewhere, one by one.
    const bool searches_program = runs_programs() && KeepsPieces(key.first);
    if (searches_program &&
        static_cast<double>(spread_.size()) >= limits::kProgramSearchesPerThread * share_.threads)
      break;
    const bool is_alone = divisible || waiting->block.runs() == 1;
    const bool must_spread = is_alone && (MustSpread(plan_.condition(key.first).shape) ||
                                          (!runs_programs() && KeepsPieces(key.first)));
    if (must_spread &&
        (static_cast<double>(spread_.size()) >= share_.threads + 1 || !HasRoomForRun()))
      break;
    if (searches_program || must_spread ||
        (is_alone && RoundThreads(key.first) > 1 && HasRoomForRun())) {
      DEME_RETURN_IF_ERROR(Spread(key, waiting->step, now));
      continue;
    }

    int64_t runs = waiting->singly ? 1 : waiting->block.runs();
    if (divisible) {
      const RunShape& shape = plan_.condition(key.first).shape;
      const Timing timing = TimingOf(key.first, pace_.RelativeRate(worker, now));
      runs = std::min(runs, RunsPerBlock(shape, timing, share_, plan_.WaitingRuns()));
      if (plan_.abreast()) runs = std::min(runs, RunsAbreast(shape, timing, waiting->block));
    }
    return TakeBlock(key, runs, waiting->step);
  }
  return std::nullopt;
}

absl::StatusOr<std::optional<BlockKey>> JobWork::NextScout() {
  const int64_t sent = std::ssize(scouts_);
  if (!runs_programs() || plan_.failed_runs() == 0 || plan_.done() > 0 || sent == limits::kScouts) {
    return std::nullopt;
  }
  const int64_t last = std::min(workload_->conditions(), limits::kConditionsAbreast) - 1;
  DEME_ASSIGN_OR_RETURN(const RunPlan::Waiting* waiting,
                        plan_.FrontOf(last - last * sent / limits::kScouts));
  if (waiting == nullptr) {
    DEME_ASSIGN_OR_RETURN(waiting, plan_.Front());
  }
  if (waiting == nullptr || plan_.condition(waiting->block.condition()).shape.round_items > 0)
    return std::nullopt;
  return KeyOf(waiting->block);
}

absl::StatusOr<Assignment> JobWork::TakeRun(BlockKey key) {
  DEME_RETURN_IF_ERROR(plan_.Unpark(key.first));
  return TakeBlock(key, 1, 0);
}

Assignment JobWork::NewAssignment() const {
  return {.parcel = workload_->parcel(), .runs_programs = runs_programs()};
}

absl::StatusOr<Assignment> JobWork::TakeBlock(BlockKey key, int64_t runs, int64_t step) {
  const Condition& condition = plan_.condition(key.first);
  Assignment assignment = NewAssignment();
  assignment.block = plan_.Take(key, runs);
  v1::BlockTask& task = *assignment.task.mutable_block();
  *task.mutable_model() = condition.simulator->SettingsFor(condition.settings, assignment.block);
  task.set_seed(experiment().seed());
  *task.mutable_record() = experiment().record();
  *task.mutable_block() = assignment.block;
  task.set_first_step(step);
  task.set_end_step(condition.shape.last_step + 1);
  task.set_budget_seconds(limits::kBlockBudget);
  if (step > 0) {
    DEME_ASSIGN_OR_RETURN(Sealed states, tools_.ledger.LastStates(job_, assignment.block));
    assignment.prepared = states.size < tools_.large_bytes;
    if (assignment.prepared) {
      DEME_RETURN_IF_ERROR(ReadStates(tools_.ledger, states, task));
    } else {
      assignment.states = std::move(states);
    }
  }
  assignment.expected_work =
      StepWork(key.first) * static_cast<double>(runs * (task.end_step() - step));
  return assignment;
}

absl::Status JobWork::Spread(BlockKey key, int64_t step, double now) {
  DEME_ASSIGN_OR_RETURN(Assignment taken, TakeBlock(key, 1, step));
  const v1::Block run = taken.block;
  const auto open = [&ledger = tools_.ledger,
                     whole = std::make_shared<Assignment>(std::move(taken)),
                     simulator = plan_.condition(key.first).simulator,
                     workload = workload_]() -> absl::StatusOr<std::unique_ptr<SpreadRun>> {
    v1::BlockTask task = std::move(*whole->task.mutable_block());
    if (!whole->prepared) DEME_RETURN_IF_ERROR(ReadStates(ledger, whole->states, task));
    return simulator->Spread(task);
  };
  const auto round_ended = [this, run](double then) { EndRound(run, then); };
  SpreadDriver& driver =
      spread_.try_emplace(key, job_, tools_.chores, open, round_ended, step, now).first->second;
  if (!runs_programs() && !plan_.condition(key.first).shape.has_long_items) return absl::OkStatus();
  DEME_ASSIGN_OR_RETURN(std::vector<v1::KeptPiece> kept, tools_.ledger.KeptPieces(job_, run));
  std::erase_if(kept, [this](const v1::KeptPiece& piece) {
    return !runs_programs() && piece.protocol() != kProtocolVersion;
  });
  driver.Resume(std::move(kept));
  return absl::OkStatus();
}

bool JobWork::KeepsPieces(int64_t condition) const {
  const RunShape& shape = plan_.condition(condition).shape;
  if (runs_programs()) return shape.round_items > 0;
  if (!shape.has_long_items) return false;
  // Blocks are quicker, and lose no more once rounds have proved short.
  const auto longest = longest_rounds_.find(condition);
  return longest == longest_rounds_.end() ||
         std::max(longest->second, TimingOf(condition).step_seconds) > limits::kBlockBudget;
}

bool JobWork::HasRoomForRun() const {
  int64_t bytes = 0;
  for (const auto& [key, driver] : spread_) bytes += plan_.condition(key.first).shape.state_bytes;
  return bytes < limits::kSpreadBytesPerJob;
}

bool JobWork::HasRoomForPiece() const {
  int64_t bytes = 0;
  int64_t long_items = 0;
  for (const auto& [key, driver] : spread_) {
    const RunShape& shape = plan_.condition(key.first).shape;
    bytes += driver.items_out() * shape.item_bytes;
    if (shape.has_long_items) long_items += driver.items_out();
  }
  const auto threads = static_cast<int64_t>(share_.threads);
  return bytes < std::max(limits::kPieceBytesPerJob, limits::kPieceBytesPerThread * threads) ||
         (long_items > 0 && long_items < threads);
}

std::optional<Assignment> JobWork::CutPiece(BlockKey key, SessionId worker, double now) {
  SpreadDriver& driver = spread_.at(key);
  const RunShape& shape = plan_.condition(key.first).shape;
  const bool is_kept = !driver.in_finals() && KeepsPieces(key.first);
  int64_t items = 1;
  if (is_kept && !runs_programs()) {
    const double threads = share_.threads / static_cast<double>(plan_.UnsettledRuns());
    items = TrainingsPerPiece(shape, driver.item_seconds(), threads, driver.uncut_items());
  } else if (!driver.in_finals()) {
    items = ItemsPerPiece(shape, TimingOf(key.first, pace_.RelativeRate(worker, now)),
                          RoundThreads(key.first), driver.round_items(), driver.uncut_items());
  }
  if (items == 0) return std::nullopt;

  Assignment assignment = NewAssignment();
  assignment.prepared = false;
  std::string state;
  assignment.piece = driver.Reserve(items, state);
  assignment.block = RunAt(key);
  if (is_kept) {
    v1::PieceTask& task = *assignment.task.mutable_piece();
    task.mutable_headway()->set_state(std::move(state));
    task.set_budget_seconds(runs_programs()
                                ? limits::kBlockBudget
                                : TrainingBudget(shape, share_, assignment.piece.items));
  }
  if (driver.in_finals()) return assignment;
  assignment.expected_work = StepWork(key.first) *
                             static_cast<double>(shape.round_steps * assignment.piece.items) /
                             static_cast<double>(driver.round_items());
  return assignment;
}

void JobWork::Prepare(TaskId task, Assignment& assignment) {
  if (!assignment.task.has_block()) {
    return spread_.at(KeyOf(assignment.block)).Prepare(task, assignment.piece);
  }
  const auto outcome = std::make_shared<ChoreOutcome>();
  const auto read = [&ledger = tools_.ledger, task, outcome,
                     states = std::make_shared<Sealed>(std::move(assignment.states))](ChoreWatch&) {
    auto bulk = std::make_shared<v1::Task>();
    outcome->failure = ReadStates(ledger, *states, *bulk->mutable_block());
    outcome->prepared.push_back({task, std::move(bulk)});
  };
  tools_.chores.push_back(
      {.job = job_, .wanted = life_, .work = read, .finish = [outcome](double, double) {
         return std::move(*outcome);
       }});
}

void JobWork::Check(TaskId task, const Assignment& assignment, const Answer& answer) {
  if (assignment.task.has_block()) {
    CheckStretch(task, assignment.task.block(), answer.result, answer.worker);
  } else if (absl::Status status = CheckWork(*answer.result); status.ok()) {
    SpreadDriver::Piece piece = assignment.piece;
    piece.seconds += answer.seconds;
    spread_.at(KeyOf(assignment.block)).Check(task, piece, answer.result, answer.worker);
  } else {
    tools_.chores.push_back(
        {.job = job_,
         .length = Chore::Length::kInstant,
         .wanted = life_,
         .work = [](ChoreWatch&) {},
         .finish = [=](double, double) { return ChoreOutcome{.checked = {{task, status}}}; }});
  }
}

absl::Status JobWork::KeepHeadway(Assignment& assignment, const std::string& state, double seconds,
                                  const std::string& worker) {
  v1::Headway& headway = *assignment.task.mutable_piece()->mutable_headway();
  if (headway.failure().empty() && headway.state() != state) able_workers_.insert(worker);
  headway.clear_failure();
  headway.set_state(state);
  // A program's result counts the work of its last attempt, and that of trainings all of theirs.
  if (!runs_programs()) assignment.piece.seconds += seconds;
  v1::KeptPiece kept = PlaceOfPiece(assignment.piece);
  kept.set_state(state);
  return tools_.ledger.KeepPiece(job_, assignment.block, kept, worker);
}

absl::Status JobWork::KeepResult(const Assignment& assignment, const Answer& answer) {
  v1::KeptPiece kept = PlaceOfPiece(assignment.piece);
  kept.set_seconds(kept.seconds() + answer.seconds);
  *kept.mutable_result() = *answer.result;
  return tools_.ledger.KeepPiece(job_, assignment.block, kept, answer.worker);
}

void JobWork::CheckStretch(TaskId task, const v1::BlockTask& asked,
                           std::shared_ptr<v1::TaskResult> result, const std::string& worker) {
  size_t bytes = 0;
  for (const std::string& state : result->stretch().states()) bytes += state.size();
  const bool is_large = bytes >= tools_.large_bytes;
  const auto delivery = std::make_shared<Delivery>(
      Delivery{.simulator = plan_.condition(asked.block().condition()).simulator,
               .asked = &asked,
               .result = std::move(result),
               .workload = workload_});
  if (is_large) delivery->asked = &delivery->own_task.emplace(asked);

  const auto record = [this, task, delivery, worker](double, double) {
    --results_in_hand_;
    ChoreOutcome outcome{.checked = {{task, delivery->checked}}, .has_new_work = true};
    if (!delivery->checked.ok()) return outcome;
    outcome.failure = delivery->sealed.status();
    outcome.failure.Update(names_.Add(delivery->result->stretch().plain()));
    if (!outcome.failure.ok()) return outcome;
    const SealedStretch& stretch = *delivery->sealed;
    const int64_t condition = stretch.block.condition();
    const int64_t run_steps = stretch.block.runs() * (stretch.end_step - stretch.first_step);
    plan_.NoteStepWork(condition, delivery->result->work() / static_cast<double>(run_steps));
    latest_step_work_ = plan_.step_work(condition);
    // An earlier life of the job may have kept pieces of these steps.
    if (plan_.condition(condition).shape.has_long_items)
      outcome.failure = tools_.ledger.DropPieces(job_, stretch.block, stretch.end_step);
    outcome.failure.Update(plan_.Record(delivery->asked->block(), stretch, {worker}));
    return outcome;
  };
  ++results_in_hand_;
  tools_.chores.push_back(
      {.job = job_,
       .length = is_large ? Chore::Length::kLong : Chore::Length::kInstant,
       .wanted = life_,
       .work = [job = job_, &ledger = tools_.ledger,
                delivery](ChoreWatch& watch) { delivery->CheckAndSeal(job, ledger, watch); },
       .finish = record});
}

void JobWork::EndRound(const v1::Block& run, double now) {
  const BlockKey key = KeyOf(run);
  SpreadDriver& driver = spread_.at(key);
  plan_.NoteStepWork(key.first, driver.step_work());
  const RunShape& shape = plan_.condition(key.first).shape;
  if (shape.has_long_items)
    longest_rounds_[key.first] = std::max(longest_rounds_[key.first], driver.round_seconds());
  const bool goes_on = !driver.finished() &&
                       (KeepsPieces(key.first) || MustSpread(shape) || RoundThreads(key.first) > 1);
  const double interval =
      runs_programs() ? limits::kProgramSaveInterval : SaveInterval(shape, TimingOf(key.first));
  if (goes_on && now - driver.saved_at() < interval) return driver.NextRound();

  driver.Save(
      tools_.ledger, goes_on,
      [=, this](const SealedStretch& stretch, const std::set<std::string>& workers) {
        if (!goes_on) spread_.erase(key);
        DEME_RETURN_IF_ERROR(plan_.Record(run, stretch, workers));
        if (goes_on) plan_.Take(key, 1);
        return tools_.ledger.DropPieces(job_, run, stretch.end_step);
      },
      [=, this](const std::string& cause) {
        // A resume must try its candidates again.
        DEME_RETURN_IF_ERROR(tools_.ledger.DropPieces(job_, run, INT64_MAX));
        return GiveUp({.block = run}, cause, /*erred=*/true);
      });
}

absl::Status JobWork::GiveUp(const Assignment& assignment, const std::string& cause, bool erred) {
  const BlockKey key = KeyOf(assignment.block);
  const int64_t step = assignment.task.has_block() ? assignment.task.block().first_step()
                                                   : spread_.extract(key).mapped().saved_step();
  // A program's runs go one by one, and those before a failure come back as a result.
  const bool is_first_to_blame = erred && assignment.runs_programs;
  DEME_RETURN_IF_ERROR(plan_.GiveUp(
      is_first_to_blame ? plan_.KeepFirst(assignment.block) : assignment.block, step, cause));
  const bool is_scout = scouts_.contains(key) || assignment.is_program_piece();
  if (!is_scout || ++failed_scouts_ < limits::kScouts || plan_.done() > 0 || plan_.settled()) {
    return absl::OkStatus();
  }
  return absl::AbortedError(absl::StrCat("stopped early, since ", plan_.failed_runs(),
                                         " runs failed and none succeeded; among them ",
                                         plan_.first_failure()));
}

double JobWork::ExpectedSeconds(const Assignment& assignment, SessionId worker, double now) const {
  const double rate = pace_.Rate(worker, now);
  if (assignment.expected_work > 0 && rate > 0) return assignment.expected_work / rate;
  return assignment.is_training_piece() ? limits::kBlockBudget : limits::kBlockTime;
}

int64_t JobWork::Done() const {
  int64_t done = plan_.done();
  for (const auto& [key, driver] : spread_) {
    const RunShape& shape = plan_.condition(key.first).shape;
    if (runs_programs() || !shape.counts_steps || driver.next_step() == driver.saved_step())
      continue;
    done += Progress(shape, driver.next_step(), driver.spent()) -
            Progress(shape, driver.saved_step(), plan_.Spent(key));
  }
  return done;
}

bool JobWork::IsBusy() const {
  return results_in_hand_ > 0 ||
         std::ranges::any_of(spread_, [](const auto& entry) { return entry.second.busy(); });
}

std::vector<v1::Block> JobWork::SpreadRuns() const {
  std::vector<v1::Block> runs;
  for (const auto& [key, driver] : spread_) runs.push_back(RunAt(key));
  return runs;
}

double JobWork::StepWork(int64_t condition) const {
  const double measured = plan_.step_work(condition);
  // Another condition's cost is a safe guess only for runs that go one by one: a block that proves
  // too large then comes back short, where runs that step together would stay together for good.
  const bool may_guess = !plan_.condition(condition).shape.counts_steps;
  return measured == 0 && may_guess ? latest_step_work_ : measured;
}

Timing JobWork::TimingOf(int64_t condition, double relative_rate) const {
  const double rate = pace_.mean_rate();
  return {.step_seconds = rate > 0 ? StepWork(condition) / rate : 0,
          .relative_rate = relative_rate,
          .latency = pace_.latency()};
}

double JobWork::RoundThreads(int64_t condition) const {
  return ThreadsPerRound(plan_.condition(condition).shape, TimingOf(condition), share_,
                         plan_.UnsettledRuns());
}

}  // namespace deme
