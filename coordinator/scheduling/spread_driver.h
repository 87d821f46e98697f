#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "coordinator/scheduling/chore.h"
#include "core/model/simulator.h"

namespace deme {

// Takes a spread run from round to round, and remembers what has not been saved yet. Every call of
// the run is made in a chore, one chore at a time.
class SpreadDriver {
 public:
  struct Piece {
    int64_t first = 0;
    int64_t items = 0;
    int64_t step = 0;
    // The thread time that has gone into it.
    double seconds = 0;
  };

  using Opener = std::function<absl::StatusOr<std::unique_ptr<SpreadRun>>()>;
  // Must call `NextRound` or `Save`. A run's finals count as part of its last round.
  using RoundEnded = std::function<void(double now)>;
  // These two may destroy the driver.
  using Saved = std::function<absl::Status(const SealedStretch&, const std::set<std::string>&)>;
  // In place of that, if the model says that the run has failed.
  using Failed = std::function<absl::Status(const std::string& cause)>;

  // Opens the run, which stands at `step`, and begins its first round.
  SpreadDriver(JobId job, std::vector<Chore>& chores, Opener open, RoundEnded round_ended,
               int64_t step, double now);
  ~SpreadDriver();
  SpreadDriver(const SpreadDriver&) = delete;
  SpreadDriver& operator=(const SpreadDriver&) = delete;

  // These pieces, of this round and later ones, are cut as they were before, unless they have their
  // result. Due before the first round begins.
  void Resume(std::vector<v1::KeptPiece> kept);
  // Hands out the next items of the round: a kept piece, with its `state`, or up to `items` others.
  Piece Reserve(int64_t items, std::string& state);
  // These two show in the outcome of a later chore.
  void Prepare(TaskId task, Piece piece);
  void Check(TaskId task, Piece piece, std::shared_ptr<const v1::TaskResult> result,
             const std::string& worker);

  // Makes its next result count as new work, which has been held back for lack of room.
  void ReportRoom() { reports_room_ = true; }

  // Between rounds.
  void NextRound();
  void Save(Ledger& ledger, bool then_next_round, Saved saved, Failed failed);

  bool busy() const { return busy_; }
  int64_t round_items() const { return round_items_; }
  int64_t uncut_items() const { return round_items_ - cut_items_; }
  // Handed out, and not yet back.
  int64_t items_out() const { return cut_items_ - accepted_items_; }
  bool in_finals() const { return in_finals_; }
  bool finished() const { return finished_; }
  int64_t spent() const { return spent_; }
  int64_t next_step() const { return next_step_; }
  int64_t saved_step() const { return saved_step_; }
  double saved_at() const { return saved_at_; }
  // The work of one step, going by the round that has just ended.
  double step_work() const;
  // The thread time of that round's pieces, and the mean of all items so far, which is 0 at first.
  double round_seconds() const { return bench_->round_seconds; }
  double item_seconds() const { return item_seconds_; }

 private:
  struct Request {
    // 0 for a result that was kept.
    TaskId task = 0;
    Piece piece;
    // Null if the piece is to be cut.
    std::shared_ptr<const v1::TaskResult> result;
    std::string worker;
  };

  // All that chores touch.
  struct Bench {
    std::unique_ptr<SpreadRun> run;
    int64_t round_items = 0;
    int64_t accepted_items = 0;
    double round_work = 0;
    double round_seconds = 0;
    // Of every round but the finals.
    int64_t all_items = 0;
    double all_seconds = 0;
    // Those with a hand in the rounds since the last save.
    std::set<std::string> workers;
    ChoreOutcome outcome;

    void BeginRound();
    void Serve(const Request& request);
  };

  void Start(Chore::Length length, std::function<void(Bench&, ChoreWatch&)> work,
             std::function<void(ChoreOutcome&, double seconds, double now)> finish);
  void ServeRequests();
  // Passes over the next items, as far as their results were kept.
  void TakeKeptResults();
  void NoteRoundBegun(ChoreOutcome& outcome, double seconds);
  Chore::Length UsualLength() const;

  JobId job_;
  std::vector<Chore>& chores_;
  RoundEnded round_ended_;
  std::shared_ptr<Bench> bench_ = std::make_shared<Bench>();
  std::shared_ptr<const void> life_ = std::make_shared<char>();
  bool busy_ = false;
  std::vector<Request> requests_;
  // By step and first item.
  std::map<std::pair<int64_t, int64_t>, v1::KeptPiece> kept_;
  // The longest that a chore has taken, saves apart. Until one round is known, all are taken as
  // long.
  double longest_of_round_ = 0;
  double longest_of_last_round_;

  int64_t round_items_ = 0;
  int64_t cut_items_ = 0;
  int64_t accepted_items_ = 0;
  double item_seconds_ = 0;
  bool reports_room_ = false;
  int64_t round_first_step_ = 0;
  int64_t next_step_;
  int64_t spent_ = 0;
  bool in_finals_ = false;
  bool finished_ = false;
  int64_t saved_step_;
  double saved_at_;
};

}  // namespace deme
