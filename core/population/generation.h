#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>

#include "core/math/course_hash.h"
#include "core/search/search.h"
#include "deme/v1/population.pb.h"

namespace deme::population {

inline constexpr int kInvalidCauses = 3;

// Candidates and, of those, the invalid ones by cause.
struct TrialCounts {
  void Add(const TrialCounts& other) {
    candidates += other.candidates;
    extra_trials += other.extra_trials;
    steps = steps && other.steps ? std::optional(*steps + *other.steps) : std::nullopt;
    for (int i = 0; i < kInvalidCauses; ++i) invalid[i] += other.invalid[i];
  }

  // Whether counts from outside could be those of `expected` candidates.
  bool AddUpTo(uint64_t expected) const {
    uint64_t left = candidates;
    for (const uint64_t count : invalid) {
      if (count > left) return false;
      left -= count;
    }
    return candidates == expected;
  }

  uint64_t trials() const { return candidates + extra_trials; }

  uint64_t candidates = 0;
  // Cause 1 comes first.
  std::array<uint64_t, kInvalidCauses> invalid{};
  uint64_t extra_trials = 0;
  // Unknown in a run that began before they were counted.
  std::optional<uint64_t> steps = 0;
};

// The larger of two fitnesses, either of which may be missing.
inline double Fitter(double a, double b) { return std::isnan(a) || b > a ? b : a; }

// What one generation came to, on one island or on all.
struct GenerationSummary {
  TrialCounts counts;
  // These three are of the members that the search holds afterwards.
  uint32_t valid_members = 0;
  double fitness_sum = 0;
  double best = search::kNoFitness;
  double best_so_far = search::kNoFitness;
  // Of a whole run, from generation 0.
  std::optional<uint64_t> steps_so_far;
  // Of every evaluation, and of the genome of a new champion.
  CourseHash hash;
  // Empty unless the plan takes one.
  v1::Census census;

  double mean() const {
    return valid_members > 0 ? fitness_sum / valid_members : search::kNoFitness;
  }
};

}  // namespace deme::population
