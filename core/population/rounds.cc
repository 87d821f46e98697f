#include "core/population/rounds.h"

#include "core/base/refusal.h"
#include "core/math/float_mode.h"
#include "core/population/encoding.h"

namespace deme::population {

absl::StatusOr<v1::Stretch> Rounds::TakeStretch(Watch& watch) {
  const StandardFloatMode float_mode;
  return block_->TakeStretch(watch);
}

v1::PieceTask Rounds::TaskOf(v1::PopulationPiece& piece) const {
  piece.set_version(kFormatVersion);
  piece.set_seed(run().seed().seed);
  piece.set_replicate(run().seed().replicate);
  piece.set_generation(next_step());
  v1::PieceTask task;
  *task.mutable_model() = model_;
  task.set_items(piece.SerializeAsString());
  return task;
}

absl::Status Rounds::CheckItems(int64_t first, int64_t count, int64_t items) {
  if (first >= 0 && count >= 1 && count <= items - first) return absl::OkStatus();
  return Refusal("a round of ", items, " items has no ", count, " from item ", first);
}

}  // namespace deme::population
