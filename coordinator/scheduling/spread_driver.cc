#include "coordinator/scheduling/spread_driver.h"

#include <algorithm>
#include <utility>

#include "coordinator/scheduling/limits.h"

namespace deme {

void SpreadDriver::Bench::BeginRound() {
  round_items = run->BeginRound();
  accepted_items = 0;
  if (!run->in_finals()) round_work = round_seconds = 0;
}

void SpreadDriver::Bench::Serve(const Request& request) {
  const auto [first, items, step, seconds] = request.piece;
  if (!request.result) {
    auto bulk = std::make_shared<v1::Task>();
    *bulk->mutable_piece() = run->Cut(first, items);
    outcome.prepared.push_back({request.task, std::move(bulk)});
    return;
  }
  const absl::Status status = run->Accept(first, items, request.result->piece());
  if (request.task == 0) {
    outcome.failure.Update(WithContext(status, "a result in the store does not fit its run"));
  } else {
    outcome.checked.push_back({request.task, status});
  }
  if (!status.ok()) return;
  if (request.task != 0) workers.insert(request.worker);
  if (!run->in_finals()) {
    round_seconds += seconds;
    all_seconds += seconds;
    all_items += items;
  }
  round_work += request.result->work();
  accepted_items += items;
  if (accepted_items == round_items) run->EndRound();
}

SpreadDriver::SpreadDriver(JobId job, std::vector<Chore>& chores, Opener open,
                           RoundEnded round_ended, int64_t step, double now)
    : job_(job),
      chores_(chores),
      round_ended_(std::move(round_ended)),
      longest_of_last_round_(limits::kShortChore),
      next_step_(step),
      saved_step_(step),
      saved_at_(now) {
  Start(
      Chore::Length::kLong,
      [open = std::move(open)](Bench& bench, ChoreWatch&) {
        absl::StatusOr<std::unique_ptr<SpreadRun>> run = open();
        bench.outcome.failure = run.status();
        if (!run.ok()) return;
        bench.run = *std::move(run);
        bench.BeginRound();
      },
      [this](ChoreOutcome& outcome, double seconds, double) { NoteRoundBegun(outcome, seconds); });
}

SpreadDriver::~SpreadDriver() {
  // Even freeing a large population takes long.
  chores_.push_back({.job = job_, .work = [bench = std::move(bench_)](ChoreWatch&) {}});
}

void SpreadDriver::Start(Chore::Length length, std::function<void(Bench&, ChoreWatch&)> work,
                         std::function<void(ChoreOutcome&, double, double)> finish) {
  busy_ = true;
  chores_.push_back(
      {.job = job_,
       .length = length,
       .wanted = life_,
       .work = [bench = bench_, work = std::move(work)](ChoreWatch& watch) { work(*bench, watch); },
       .finish =
           [this, finish = std::move(finish)](double seconds, double now) {
             busy_ = false;
             ChoreOutcome outcome = std::exchange(bench_->outcome, {});
             if (outcome.failure.ok()) finish(outcome, seconds, now);
             return outcome;
           }});
}

Chore::Length SpreadDriver::UsualLength() const {
  return std::max(longest_of_round_, longest_of_last_round_) < limits::kShortChore
             ? Chore::Length::kShort
             : Chore::Length::kLong;
}

void SpreadDriver::NoteRoundBegun(ChoreOutcome& outcome, double seconds) {
  longest_of_round_ = seconds;
  if (!in_finals_) round_first_step_ = next_step_;
  round_items_ = bench_->round_items;
  cut_items_ = accepted_items_ = 0;
  outcome.has_new_work = true;
  TakeKeptResults();
}

void SpreadDriver::Resume(std::vector<v1::KeptPiece> kept) {
  for (v1::KeptPiece& piece : kept) {
    const std::pair place(piece.step(), piece.first_item());
    kept_[place] = std::move(piece);
  }
}

void SpreadDriver::TakeKeptResults() {
  while (true) {
    const auto kept = kept_.find({next_step_, cut_items_});
    if (kept == kept_.end() || !kept->second.has_result()) return ServeRequests();
    v1::KeptPiece piece = std::move(kept_.extract(kept).mapped());
    requests_.push_back({.piece = {cut_items_, piece.items(), next_step_, piece.seconds()},
                         .result = std::shared_ptr<v1::TaskResult>(piece.release_result())});
    cut_items_ += piece.items();
  }
}

SpreadDriver::Piece SpreadDriver::Reserve(int64_t items, std::string& state) {
  Piece piece{cut_items_, std::min(items, uncut_items()), next_step_};
  const auto kept = kept_.lower_bound({next_step_, cut_items_});
  if (kept != kept_.end() && kept->second.step() == next_step_) {
    if (kept->second.first_item() == cut_items_) {
      piece.items = kept->second.items();
      piece.seconds = kept->second.seconds();
      state = std::move(*kept_.extract(kept).mapped().mutable_state());
    } else {
      piece.items = std::min(piece.items, kept->second.first_item() - cut_items_);
    }
  }
  cut_items_ += piece.items;
  TakeKeptResults();
  return piece;
}

void SpreadDriver::Prepare(TaskId task, Piece piece) {
  requests_.push_back({task, piece});
  ServeRequests();
}

void SpreadDriver::Check(TaskId task, Piece piece, std::shared_ptr<const v1::TaskResult> result,
                         const std::string& worker) {
  requests_.push_back({task, piece, std::move(result), worker});
  ServeRequests();
}

void SpreadDriver::ServeRequests() {
  if (busy_ || requests_.empty()) return;
  Start(
      UsualLength(),
      [requests = std::exchange(requests_, {})](Bench& bench, ChoreWatch&) {
        for (const Request& request : requests) bench.Serve(request);
      },
      [this](ChoreOutcome& outcome, double seconds, double now) {
        longest_of_round_ = std::max(longest_of_round_, seconds);
        if (bench_->accepted_items > accepted_items_)
          outcome.has_new_work |= std::exchange(reports_room_, false);
        accepted_items_ = bench_->accepted_items;
        item_seconds_ =
            bench_->all_seconds / static_cast<double>(std::max<int64_t>(1, bench_->all_items));
        if (accepted_items_ < round_items_) return ServeRequests();
        next_step_ = bench_->run->next_step();
        spent_ = bench_->run->spent();
        in_finals_ = bench_->run->in_finals();
        finished_ = bench_->run->finished();
        longest_of_last_round_ = std::exchange(longest_of_round_, 0);
        in_finals_ ? NextRound() : round_ended_(now);
      });
}

void SpreadDriver::NextRound() {
  Start(
      UsualLength(), [](Bench& bench, ChoreWatch&) { bench.BeginRound(); },
      [this](ChoreOutcome& outcome, double seconds, double) { NoteRoundBegun(outcome, seconds); });
}

void SpreadDriver::Save(Ledger& ledger, bool then_next_round, Saved saved, Failed failed) {
  const auto sealed = std::make_shared<absl::StatusOr<SealedStretch>>();
  Start(
      Chore::Length::kLong,
      [&ledger, job = job_, then_next_round, sealed](Bench& bench, ChoreWatch& watch) {
        absl::StatusOr<v1::Stretch> stretch = bench.run->TakeStretch(watch);
        if (!then_next_round) bench.run.reset();
        *sealed = stretch.ok() ? ledger.SealStretch(job, *stretch, [&] { watch.AllowCommit(); })
                               : stretch.status();
        if (!absl::IsOutOfRange(stretch.status())) bench.outcome.failure = sealed->status();
      },
      [this, then_next_round, sealed, saved = std::move(saved), failed = std::move(failed)](
          ChoreOutcome& outcome, double, double now) {
        if (!sealed->ok()) {
          outcome.has_new_work = true;
          outcome.failure = failed(MessageOf(sealed->status()));
          return;
        }
        saved_step_ = next_step_;
        saved_at_ = now;
        const std::set<std::string> workers = std::exchange(bench_->workers, {});
        if (then_next_round) NextRound();
        outcome.has_new_work = !then_next_round;
        outcome.failure = saved(**sealed, workers);
      });
}

double SpreadDriver::step_work() const {
  return bench_->round_work /
         static_cast<double>(std::max<int64_t>(1, next_step_ - round_first_step_));
}

}  // namespace deme
