#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace deme::codesign {

// How a network is trained, by the generations since its race began.
struct Teaching {
  static constexpr double kLongestStride = 2;

  static Teaching At(int64_t age) {
    const auto generations = static_cast<double>(age);
    return {.stride = std::clamp(28 / (generations + 1), 0.6, kLongestStride),
            .caution = std::clamp((generations - 30) / 40, 0.0, 1.0)};
  }

  bool IsSound() const {
    return stride > 0 && stride <= kLongestStride && caution >= 0 && caution <= 1;
  }

  // How far an update may change it. Long strides find a gait soon, and then spoil it.
  double stride = 1;
  // The share of an episode's score that a fall may cost. One that is still clumsy would learn to
  // stand still.
  double caution = 0;
};

// What a generation is for. It depends on nothing that is still to come, so a longer run carries on
// from a shorter one.
struct Timetable {
  static constexpr size_t kMostLines = 24;

  // Routines evolve alone until generation `first`, since they try bodies far more cheaply. Then
  // lines race, and half of them drop out at each cut. Much later, new lines challenge the winner.
  static Timetable At(int64_t generation, int64_t first) {
    constexpr int64_t kRace = 128;
    constexpr int64_t kCohortSpan = 9;
    Timetable timetable = {.cohort = generation / kCohortSpan,
                           .is_founding = generation % kCohortSpan < 4,
                           .extends = generation >= 4,
                           .gambles = generation >= 6};
    if (generation < first) return timetable;
    const int64_t age = (generation - first) % kRace;
    timetable.lines = kMostLines;
    for (const int64_t cut : {7, 12, 18, 25, 35}) {
      if (age >= cut) timetable.lines = (timetable.lines + 1) / 2;
    }
    timetable.teaching = Teaching::At(age);
    timetable.winner_must_lead = age >= 60;
    return timetable;
  }

  // A climb soon ends on the nearest hill, so every few generations new founders start afresh.
  int64_t cohort = 0;
  // Whether more of them still join it. The best of many is worth much climbing.
  bool is_founding = false;
  // Whether there are turns of `Errand::kExtend`, and of `kGamble`.
  bool extends = false;
  bool gambles = false;

  size_t lines = 0;
  Teaching teaching;
  // By then it has had the steps in which a network learns most.
  bool winner_must_lead = false;
};

}  // namespace deme::codesign
