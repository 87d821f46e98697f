#include "core/models/creatures/ppo/gaussian.h"

#include "core/math/bulk_draws.h"
#include "core/math/exponential.h"

namespace deme::ppo {
namespace {

constexpr double kLogOfRootOfTwoPi = 0.9189385332046728;

}  // namespace

Gaussian::Gaussian(std::span<const float> log_stds, std::span<const size_t> outputs)
    : outputs_(outputs) {
  for (const size_t output : outputs) {
    stds_.push_back(Exponential(log_stds[output]));
    precisions_.push_back(1 / (stds_.back() * stds_.back()));
    log_normaliser_ += log_stds[output] + kLogOfRootOfTwoPi;
  }
}

void Gaussian::Sample(const float* means, Random& random, float* actions) const {
  for (size_t i = 0; i < outputs_.size(); ++i) {
    const size_t output = outputs_[i];
    actions[output] = static_cast<float>(means[output] + stds_[i] * ZigguratNormal(random));
  }
}

double Gaussian::LogProbability(const float* means, const float* actions) const {
  double squares = 0;
  for (size_t i = 0; i < outputs_.size(); ++i) {
    const double noise = actions[outputs_[i]] - means[outputs_[i]];
    squares += noise * noise * precisions_[i];
  }
  return -0.5 * squares - log_normaliser_;
}

void Gaussian::AddGradient(const float* means, const float* actions, double weight, float* by_means,
                           float* by_log_stds) const {
  for (size_t i = 0; i < outputs_.size(); ++i) {
    const size_t output = outputs_[i];
    const double noise = actions[output] - means[output];
    const double by_mean = weight * noise * precisions_[i];
    by_means[output] += static_cast<float>(by_mean);
    by_log_stds[output] += static_cast<float>(by_mean * noise - weight);
  }
}

double Gaussian::entropy() const {
  return log_normaliser_ + 0.5 * static_cast<double>(outputs_.size());
}

}  // namespace deme::ppo
