#pragma once

#include <cstdint>
#include <vector>

#include "core/math/watch.h"
#include "core/population/headway.h"
#include "deme/v1/task.pb.h"

namespace deme::population {

// Stands between a piece's trainings and their watch, and knows whether and where they paused.
class Pausing final : public Watch {
 public:
  // Goes on from `earlier`. The watch must outlive this.
  Pausing(const v1::Headway& earlier, size_t candidates, Watch& watch);

  bool Pulse() override { return watch_.Pulse(); }
  bool BudgetSpent() override;

  std::vector<Headway>& headways() { return headways_; }
  bool has_paused() const { return has_paused_; }
  v1::Headway Write() const;

 private:
  Watch& watch_;
  std::vector<Headway> headways_;
  // Both as in `v1::Headway::chances`.
  int64_t last_chance_;
  int64_t chances_ = 0;
  bool has_paused_ = false;
};

}  // namespace deme::population
