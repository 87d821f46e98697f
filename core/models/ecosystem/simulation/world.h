#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/math/course_hash.h"
#include "core/math/random.h"
#include "core/models/ecosystem/simulation/script.h"
#include "core/models/ecosystem/simulation/tally.h"

namespace deme::ecosystem {

struct Creature {
  Point position;
  float speed = 0;
  uint32_t species = 0;

  bool operator==(const Creature&) const = default;
};

// A run between two days: all that its future depends on, apart from the rules.
struct World {
  RunSeed seed;
  // The last finished day.
  int64_t day = 0;
  // In list order.
  std::vector<Creature> creatures;
  // Indexed [creature][species]: the last day on which it avoids that species, or 0 if that has
  // passed. Empty without memory.
  std::vector<uint32_t> avoids_until;
  // By species.
  std::vector<RunTally> totals;
  // Of day 0 and of every day on which there were creatures.
  CourseHash hash;
};

// The hash of a run's whole course, including its length.
inline CourseHash HashOfCourse(const World& world) {
  CourseHash hash = world.hash;
  hash.Add(std::array{world.day});
  return hash;
}

// Who is who in a world. Only replays keep one.
struct Register {
  struct Entry {
    uint64_t id = 0;
    int32_t birth_day = 0;
    int64_t parent_id = kNone;
  };

  // In list order.
  std::vector<Entry> entries;
  uint64_t next_id = 0;
};

}  // namespace deme::ecosystem
