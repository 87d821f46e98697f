#include "coordinator/scheduling/spread_driver.h"

#include <algorithm>
#include <utility>

namespace deme {

SpreadDriver::SpreadDriver(std::unique_ptr<SpreadRun> run, double now)
    : run_(std::move(run)), saved_step_(run_->next_step()), saved_at_(now) {
  BeginRound();
}

void SpreadDriver::BeginRound() {
  round_first_step_ = run_->next_step();
  round_items_ = run_->BeginRound();
  cut_items_ = 0;
  accepted_items_ = 0;
  round_work_ = 0;
}

SpreadDriver::Piece SpreadDriver::Cut(int64_t items, v1::PieceTask& task) {
  const Piece piece{cut_items_, std::min(items, uncut_items())};
  cut_items_ += piece.items;
  task = run_->Cut(piece.first, piece.items);
  return piece;
}

absl::StatusOr<bool> SpreadDriver::Accept(Piece piece, const v1::TaskResult& result,
                                          const std::string& worker) {
  DEME_RETURN_IF_ERROR(run_->Accept(piece.first, piece.items, result.piece()));
  workers_.insert(worker);
  round_work_ += result.work();
  accepted_items_ += piece.items;
  if (accepted_items_ < round_items_) return false;
  run_->EndRound();
  return true;
}

SpreadDriver::Unsaved SpreadDriver::Save(double now) {
  saved_step_ = run_->next_step();
  saved_at_ = now;
  Watch never_interrupts;
  return {*run_->TakeStretch(never_interrupts), std::exchange(workers_, {})};
}

double SpreadDriver::step_work() const {
  return round_work_ / static_cast<double>(std::max<int64_t>(1, next_step() - round_first_step_));
}

}  // namespace deme
