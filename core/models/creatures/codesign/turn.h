#pragma once

// A turn is one candidate of a generation. A creature goes to a worker with a slip that says what
// to do, and another comes back with the slip filled in. The slip is its genome's memory.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/models/creatures/codesign/curve.h"
#include "core/models/creatures/codesign/design.h"
#include "core/models/creatures/codesign/timetable.h"
#include "core/models/creatures/ppo/policy.h"
#include "core/models/creatures/trial/physics.h"

namespace deme::codesign {

// What a turn may do, so that the workers of a generation finish together. It counts in steps of a
// body that fills three quarters of its grid.
class Allowance {
 public:
  explicit Allowance(const gym::Scene& scene);

  // It is the same in most of Evolution Gym's tasks, and follows the length of others.
  double total() const { return total_; }
  // Of one step with this body.
  double CostOf(const gym::Grid& body) const;

 private:
  double total_;
  // What a step costs without the body, in cells.
  double overhead_;
};

// Those that tell designs apart in this task.
inline std::span<const Aim> AimsFor(const gym::Task& task) {
  return std::span(kAims).first(task.load().empty() ? 2 : 3);
}

inline Aim AimOfCohort(int64_t cohort, std::span<const Aim> aims) {
  return aims[cohort % aims.size()];
}

inline Aim RandomAim(const gym::Task& task, Random& random) {
  const std::span<const Aim> aims = AimsFor(task);
  return aims[random.Below(aims.size())];
}

enum class Errand : uint64_t {
  // Tries random designs, and climbs from the best.
  kFound,
  // Makes a large change, for better or worse, and climbs from there.
  kLeap,
  // Keeps each small change that comes closer to the slip's aim.
  kClimb,
  // Keeps each small change that raises the score of whole episodes.
  kPolish,
  // The same, for changes to how the routine goes on where it stops gaining.
  kExtend,
  // As that, for the one episode from the task's own start. Published records are such episodes.
  kGamble,
  // Finds what a newly trained network is worth, and its best wait.
  kExamine,
  // Trains the slip's agent.
  kTrain,
};

using Tally = ppo::Moments;

// Whether it has shown that chance has next to no part.
inline bool IsSteady(const Tally& tally) {
  return tally.count > 1 && std::sqrt(tally.variance) <= 0.0025 * std::abs(tally.mean);
}

// A smaller gain is not worth the episodes that would prove it.
inline double JustAbove(double score) { return score + 0.0005 * std::abs(score); }

struct Slip {
  Errand errand = Errand::kFound;
  Aim aim = Aim::kPeak;
  // That of its first forebear, as `Timetable` counts them.
  int64_t cohort = 0;
  // A design whose peak is lower cannot be among the best.
  double bar = -ppo::kLargestSignal;
  // Of a training.
  Teaching teaching;

  // What is known of the creature: by each aim, in whole episodes, and after a gamble in that one
  // episode. After a training, `score` is of the training's episodes.
  std::array<Tally, kAims.size()> hopes;
  Tally score;
  double luck = 0;
  // Only if it trains.
  std::optional<ppo::Agent> agent;

  Tally& hope(Aim of) { return hopes[static_cast<size_t>(of)]; }
  void AddToHopes(const Curve& curve) {
    for (const Aim each : kAims) hope(each).Add(curve.Worth(each));
  }
  bool is_gamble() const { return errand == Errand::kGamble; }
  bool trains() const { return errand == Errand::kTrain; }

  std::string Bytes() const;
  // Nothing for bytes that are damaged, or of another layout or version.
  static std::optional<Slip> In(std::string_view bytes, const ppo::Layout& layout);
};

// What all turns of a run share.
struct Brief {
  ppo::Settings recipe;
  bool evolves_body = true;
  // Whether generation 0 starts from the creatures that it is given, and not from random ones.
  bool has_founders = false;
};

// The genome's weights must be a sound policy of that layout.
Design DesignOf(const voxel::Genome& genome, const ppo::Layout& layout);
// The same network on another design.
voxel::Genome WithDesign(const voxel::Genome& genome, const Design& design,
                         const ppo::Layout& layout);

}  // namespace deme::codesign
