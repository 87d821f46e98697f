#pragma once

#include <cmath>
#include <cstdint>

#include "core/math/course_hash.h"
#include "core/search/search.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

// Trials and, of those, the invalid ones by cause.
struct TrialCounts {
  static TrialCounts Of(const v1::EvolutionRecord::Trials& message) {
    return {message.total(), message.inverted(), message.penetrated(), message.diverged()};
  }

  void WriteTo(v1::EvolutionRecord::Trials& message) const {
    message.set_total(total);
    message.set_inverted(inverted);
    message.set_penetrated(penetrated);
    message.set_diverged(diverged);
  }

  void Add(const TrialCounts& other) {
    total += other.total;
    inverted += other.inverted;
    penetrated += other.penetrated;
    diverged += other.diverged;
  }

  // Whether counts from outside could be those of `expected` trials.
  bool AddUpTo(uint64_t expected) const {
    return total == expected && inverted <= total && penetrated <= total - inverted &&
           diverged <= total - inverted - penetrated;
  }

  uint64_t total = 0;
  uint64_t inverted = 0;
  uint64_t penetrated = 0;
  uint64_t diverged = 0;
};

// The larger of two fitnesses, either of which may be missing.
inline float Fitter(float a, float b) { return std::isnan(a) || b > a ? b : a; }

// What one generation came to, on one island or on all.
struct Tally {
  TrialCounts trials;
  // These three are of the members that the search holds afterwards.
  uint32_t valid_members = 0;
  double fitness_sum = 0;
  float best = search::kNoFitness;
  float best_so_far = search::kNoFitness;
  // Of every verdict, and of the genome of a new champion.
  CourseHash hash;
};

}  // namespace deme::evolution
