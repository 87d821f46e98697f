#include "core/population/rounds.h"

#include <utility>

#include "core/base/freed_memory.h"
#include "core/base/refusal.h"
#include "core/math/float_mode.h"

namespace deme::population {
namespace {

class SpreadSearch final : public SpreadRun {
 public:
  SpreadSearch(v1::Model model, std::unique_ptr<Block> block)
      : model_(std::move(model)), block_(std::move(block)) {}

  int64_t BeginRound() override {
    const StandardFloatMode float_mode;
    if (in_finals()) {
      round_ = BeginExams(*block_, due_exams_);
    } else {
      round_ = block_->schedule().SpreadsIslands() ? BeginIslands(*block_) : BeginTrials(*block_);
    }
    MakeRoomFor(block_->schedule().StateBytes());
    return round_->items();
  }

  v1::PieceTask Cut(int64_t first, int64_t count) override {
    const StandardFloatMode float_mode;
    v1::PopulationPiece piece;
    piece.set_seed(run().seed().seed);
    piece.set_replicate(run().seed().replicate);
    piece.set_generation(next_step() - (in_finals() ? 1 : 0));
    round_->Cut(first, count, piece);
    v1::PieceTask task;
    *task.mutable_model() = model_;
    task.set_items(piece.SerializeAsString());
    return task;
  }

  absl::Status Accept(int64_t first, int64_t count, const std::string& result) override {
    if (first < 0 || count < 1 || count > round_->items() - first)
      return Refusal("a round of ", round_->items(), " items has no ", count, " from item ", first);
    return round_->Accept(first, count, result);
  }

  void EndRound() override {
    const StandardFloatMode float_mode;
    std::exchange(round_, nullptr)->End();
    if (run().ended()) due_exams_ = block_->problem().NextExams(run());
  }

  int64_t next_step() const override { return block_->next_generation(); }
  bool finished() const override { return block_->finished() && !in_finals(); }
  bool in_finals() const override { return !due_exams_.empty(); }
  int64_t spent() const override { return run().spent(); }

  absl::StatusOr<v1::Stretch> TakeStretch(Watch& watch) override {
    const StandardFloatMode float_mode;
    return block_->TakeStretch(watch);
  }

 private:
  Run& run() const { return block_->runs().front(); }

  v1::Model model_;
  std::unique_ptr<Block> block_;
  std::unique_ptr<Round> round_;
  std::vector<Exam> due_exams_;
};

}  // namespace

std::unique_ptr<SpreadRun> SpreadBlock(v1::Model model, std::unique_ptr<Block> block) {
  return std::make_unique<SpreadSearch>(std::move(model), std::move(block));
}

}  // namespace deme::population
