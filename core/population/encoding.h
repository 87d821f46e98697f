#pragma once

// How numbers stand in population.proto's messages and in a run's hash.

#include <cmath>
#include <cstdint>

#include "core/population/problem.h"
#include "deme/v1/population.pb.h"

namespace deme::population {

// Of a run's state.
inline constexpr uint32_t kFormatVersion = 1;

inline bool FitsFloat(double fitness) {
  return std::isnan(fitness) || static_cast<float>(fitness) == fitness;
}

void WriteFitness(double fitness, auto& message) {
  message.set_fitness(static_cast<float>(fitness));
  if (!FitsFloat(fitness)) message.set_exact_fitness(fitness);
}

double FitnessIn(const auto& message) {
  return message.has_exact_fitness() ? message.exact_fitness() : message.fitness();
}

// An evaluation's cause, innovation and niche in one word.
inline uint32_t CodeOf(const Evaluation& evaluation) {
  return evaluation.invalid | static_cast<uint32_t>(evaluation.innovative) << 2 |
         evaluation.niche << 3;
}

inline Evaluation FromCode(double fitness, uint32_t code) {
  return {.fitness = fitness,
          .invalid = static_cast<uint8_t>(code & 3),
          .niche = code >> 3,
          .innovative = (code & 4) != 0};
}

inline void WriteCounts(const TrialCounts& counts, v1::TrialCounts& message) {
  message.set_candidates(counts.candidates);
  message.set_invalid_1(counts.invalid[0]);
  message.set_invalid_2(counts.invalid[1]);
  message.set_invalid_3(counts.invalid[2]);
  if (counts.extra_trials > 0) message.set_extra_trials(counts.extra_trials);
  if (counts.steps) message.set_steps(*counts.steps);
}

inline TrialCounts CountsIn(const v1::TrialCounts& message) {
  return {message.candidates(),
          {message.invalid_1(), message.invalid_2(), message.invalid_3()},
          message.extra_trials(),
          message.has_steps() ? std::optional(message.steps()) : std::nullopt};
}

}  // namespace deme::population
