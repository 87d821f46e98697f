#pragma once

#include <algorithm>
#include <cmath>

namespace deme::ppo {

// The running mean and variance of a series, by Welford's method.
struct Moments {
  // Keeps the scale of a constant series finite.
  static constexpr double kEpsilon = 1e-8;

  double count = 0;
  double mean = 0;
  double variance = 0;

  void Add(double value) {
    count += 1;
    const double share = 1 / count;
    const double surprise = value - mean;
    mean += share * surprise;
    variance = (1 - share) * (variance + share * surprise * surprise);
  }

  // From now on it counts as no more than so many values.
  void Forget(double most) { count = std::min(count, most); }

  // The mean less its standard error, so that a few lucky values do not beat many good ones.
  double Assured() const { return count > 1 ? mean - std::sqrt(variance / (count - 1)) : mean; }
  // Whether `Add` could have left it so.
  bool IsSound() const {
    return count >= 0 && variance >= 0 && std::isfinite(count + mean + variance);
  }

  // What brings the series to a variance of 1.
  double scale() const { return 1 / std::sqrt(variance + kEpsilon); }
};

// A user's formulas may give any finite number. Beyond this one, a variance could overflow.
inline constexpr float kLargestSignal = 1e30F;

inline double Bounded(double signal) {
  return std::clamp<double>(signal, -kLargestSignal, kLargestSignal);
}

// A normaliser starts as if it had seen a trace of a standard normal series.
inline constexpr Moments kUnseen = {.count = 1e-4, .mean = 0, .variance = 1};

// An inherited one counts as having seen no more than this, so that it follows the new body.
inline constexpr double kInheritedCount = 1e4;

// Normalised inputs and rewards are held to this many standard deviations.
inline constexpr double kMostDeviations = 10;

inline float Normalised(double value, double mean, double scale) {
  return static_cast<float>(std::clamp((value - mean) * scale, -kMostDeviations, kMostDeviations));
}

}  // namespace deme::ppo
