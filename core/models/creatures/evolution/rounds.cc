#include "core/models/creatures/evolution/rounds.h"

#include "core/math/float_mode.h"
#include "core/models/creatures/evolution/island_state.h"
#include "core/models/creatures/evolution/refusal.h"

namespace deme::evolution {

absl::StatusOr<v1::Stretch> Rounds::TakeStretch(Watch& watch) {
  const StandardFloatMode float_mode;
  return block_->TakeStretch(watch);
}

v1::PieceTask Rounds::TaskOf(v1::EvolutionPiece& piece) const {
  piece.set_version(kFormatVersion);
  piece.set_seed(run().breeder().seed().seed);
  piece.set_replicate(run().breeder().seed().replicate);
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

}  // namespace deme::evolution
