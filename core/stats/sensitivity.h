#pragma once

// Estimators of global sensitivity. Their intervals come from resampling whole groups of points.

#include <vector>

#include "core/stats/estimate.h"

namespace deme::stats {

// The change in the outcome per unit of each factor, along one Morris trajectory. Each point
// differs from the one before in one factor, unless that rounds to the same whole number. Its
// effect is then 0.
std::vector<double> ElementaryEffects(const std::vector<std::vector<double>>& points,
                                      const std::vector<double>& outcomes);

struct MorrisIndex {
  // The mean of a factor's effects, the mean of their sizes, and their standard deviation.
  double mu = kMissing;
  double mu_star = kMissing;
  Interval mu_star_interval;
  double sigma = kMissing;
};

// By factor, from each trajectory's elementary effects.
std::vector<MorrisIndex> MorrisIndices(const std::vector<std::vector<double>>& effects,
                                       int factors);

struct SobolIndex {
  // Shares of the outcome's variance: from the factor alone, and with all its interactions.
  double first_order = kMissing;
  Interval first_order_interval;
  double total = kMissing;
  Interval total_interval;
};

// By factor. Each group has the outcomes at a point A, at a point B and then, for each factor, at A
// with that factor from B. Uses Saltelli's (2010) estimator for first order and Jansen's for total.
std::vector<SobolIndex> SobolIndices(const std::vector<std::vector<double>>& groups, int factors);

}  // namespace deme::stats
