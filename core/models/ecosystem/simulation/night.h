#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/models/ecosystem/simulation/field.h"

namespace deme::ecosystem {

// The part of a meal that a creature got.
double ShareOf(const Rules& rules, const Field& field, size_t creature);

// Decides who survives and who has a child. It keeps its memory from one night to the next.
class Night {
 public:
  struct Fate {
    double feed_score = 0;
    bool survives = false;
    bool has_child = false;
  };

  // Follows the daytime `field` of the day after `morning.day`.
  void Pass(const Rules& rules, const World& morning, const Field& field);

  // In the day's list order.
  const std::vector<Fate>& fates() const { return fates_; }

  // The next morning's parts of a `World`, which may be taken.
  std::vector<Creature> creatures;
  std::vector<uint32_t> avoids_until;
  // By species.
  std::vector<DayTally> tallies;

 private:
  void DrawFates(const Rules& rules, RunSeed seed, int64_t day, const Field& field);
  void Breed(const Rules& rules, RunSeed seed, int64_t day, const Field& field);
  void Remember(const Rules& rules, const World& morning, const Field& field);

  std::vector<Fate> fates_;
  // Places in `creatures`.
  std::vector<uint32_t> children_;
};

}  // namespace deme::ecosystem
