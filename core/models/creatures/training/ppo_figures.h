#pragma once

#include <array>
#include <limits>
#include <vector>

#include "core/models/creatures/ppo/training.h"

namespace deme::evolution {

// The names of `Learner::figures` under PPO. The first is the mean score of the episodes that
// ended, with their noise, and is NaN if none did.
inline constexpr std::array kPpoFigures = {"training_score", "kl", "clip_fraction", "entropy",
                                           "explained_variance"};

inline std::vector<float> FiguresOf(const ppo::Report& report) {
  const double score = report.episodes > 0
                           ? report.total_score / static_cast<double>(report.episodes)
                           : std::numeric_limits<double>::quiet_NaN();
  const ppo::Diagnostics& mean = report.diagnostics;
  std::vector<float> figures;
  for (const double figure :
       {score, mean.kl, mean.clip_fraction, mean.entropy, mean.explained_variance}) {
    figures.push_back(static_cast<float>(figure));
  }
  return figures;
}

}  // namespace deme::evolution
