#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>

#include "core/model/simulator.h"

namespace deme {

// Takes a spread run from round to round, and remembers what has not been saved yet.
class SpreadDriver {
 public:
  struct Piece {
    int64_t first = 0;
    int64_t items = 0;
  };

  struct Unsaved {
    v1::Stretch stretch;
    std::set<std::string> workers;
  };

  SpreadDriver(std::unique_ptr<SpreadRun> run, double now);

  void BeginRound();
  // Hands out the next items of the round, as many as remain up to `items`.
  Piece Cut(int64_t items, v1::PieceTask& task);
  // Gives whether that ended the round.
  absl::StatusOr<bool> Accept(Piece piece, const v1::TaskResult& result, const std::string& worker);
  // Between rounds.
  Unsaved Save(double now);

  int64_t round_items() const { return round_items_; }
  int64_t uncut_items() const { return round_items_ - cut_items_; }
  bool finished() const { return run_->finished(); }
  int64_t next_step() const { return run_->next_step(); }
  int64_t saved_step() const { return saved_step_; }
  double saved_at() const { return saved_at_; }
  // The work of one step, going by the round that has just ended.
  double step_work() const;

 private:
  std::unique_ptr<SpreadRun> run_;
  int64_t round_items_ = 0;
  int64_t cut_items_ = 0;
  int64_t accepted_items_ = 0;
  int64_t round_first_step_ = 0;
  double round_work_ = 0;
  int64_t saved_step_;
  double saved_at_;
  std::set<std::string> workers_;
};

}  // namespace deme
