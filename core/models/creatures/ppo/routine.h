#pragma once

// The part of a policy that senses nothing: it waits, and then moves each muscle by a wave. The
// network's outputs are added to that.

#include <span>
#include <vector>

#include "core/math/elementary.h"

namespace deme::ppo {

struct Routine {
  static constexpr size_t kMostActs = 16;
  // In steps.
  static constexpr float kShortestPeriod = 4;
  static constexpr float kLongestPeriod = 1000;
  static constexpr int kLatestStep = 1'000'000;

  struct Wave {
    float sine = 0;
    float cosine = 0;
    float bias = 0;

    bool operator==(const Wave&) const = default;
  };

  // A stretch of time in which all waves have one period. It lasts until the next act begins.
  struct Act {
    // In steps since the wait ended. The first act begins at 0, and each other later than the last.
    int begin = 0;
    float period = 16;
    // For each cell of the grid, row by row.
    std::vector<Wave> waves;

    SineCosine ClockAt(int step) const {
      return SineCosineOfTurns((step - begin) / static_cast<double>(period));
    }
    // What it adds to the action of a muscle at rest, which stays within the actions' range.
    double Drive(size_t cell, SineCosine clock) const;

    bool operator==(const Act&) const = default;
  };

  // One that adds nothing.
  static Routine Still(size_t cells) { return {.acts = {{.waves = std::vector<Wave>(cells)}}}; }

  // As numbers, it is the wait, the number of acts, and room for `kMostActs`. Each has its first
  // step, its period, and the waves.
  static size_t Size(size_t cells) { return 2 + kMostActs * (2 + 3 * cells); }
  static bool IsSound(size_t cells, std::span<const float> numbers);
  // Requires that.
  static Routine In(size_t cells, std::span<const float> numbers);
  std::vector<float> Numbers() const;

  const Act& ActAt(int step) const;

  // For so many steps all muscles rest. The rest of the policy then takes that moment as step 0.
  int wait = 0;
  std::vector<Act> acts;

  bool operator==(const Routine&) const = default;
};

}  // namespace deme::ppo
