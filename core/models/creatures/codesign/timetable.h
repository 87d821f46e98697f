#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace deme::codesign {

// What a generation is for. It depends on nothing that is still to come, so a longer run carries on
// from a shorter one.
struct Timetable {
  static constexpr size_t kMostLines = 8;

  // Routines evolve alone until generation `first`, since they try bodies far more cheaply. Then
  // lines race: eight, four, two and the winner. Much later, new lines challenge that one.
  static Timetable At(int64_t generation, int64_t first) {
    constexpr int64_t kRace = 96;
    constexpr int64_t kCohortSpan = 6;
    Timetable timetable = {
        .cohort = generation / kCohortSpan, .extends = generation >= 4, .gambles = generation >= 6};
    if (generation < first) return timetable;
    const int64_t age = (generation - first) % kRace;
    timetable.lines = kMostLines;
    for (const int64_t cut : {10, 20, 34}) timetable.lines /= age >= cut ? 2 : 1;
    timetable.is_bold = age < 27;
    return timetable;
  }

  // A climb soon ends on the nearest hill, so every few generations new founders start afresh.
  int64_t cohort = 0;
  size_t lines = 0;
  bool is_bold = false;
  // Whether there are turns of `Errand::kExtend`, and of `kGamble`.
  bool extends = false;
  bool gambles = false;
};

}  // namespace deme::codesign
