#include "core/stats/sensitivity.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "core/stats/bootstrap.h"

namespace deme::stats {
namespace {

using Groups = std::vector<std::vector<double>>;
using Picks = std::vector<uint32_t>;

struct Bootstrapped {
  std::vector<double> values;
  std::vector<Interval> intervals;
};

// `statistics` gives several statistics of the groups that it is told to pick.
template <typename Statistics>
Bootstrapped Bootstrap(size_t groups, const Statistics& statistics) {
  Picks all(groups);
  std::iota(all.begin(), all.end(), 0);
  Bootstrapped result{.values = statistics(all)};
  const size_t count = result.values.size();
  result.intervals.resize(count);
  if (groups < 2) return result;

  Resampler resampler;
  std::vector<std::vector<double>> resampled(count);
  for (int round = 0; round < kResamples; ++round) {
    const std::vector<double> values = statistics(resampler.Draw(groups));
    for (size_t i = 0; i < count; ++i) resampled[i].push_back(values[i]);
  }
  for (size_t i = 0; i < count; ++i) result.intervals[i] = PercentileInterval(resampled[i]);
  return result;
}

std::vector<double> MeanSizes(const Groups& effects, const Picks& picks, int factors) {
  std::vector<double> means(factors);
  for (const uint32_t pick : picks) {
    for (int factor = 0; factor < factors; ++factor)
      means[factor] += std::abs(effects[pick][factor]);
  }
  for (double& mean : means) mean = Ratio(mean, picks.size());
  return means;
}

// Each factor's first-order index, and then each factor's total index.
std::vector<double> VarianceShares(const Groups& groups, const Picks& picks, int factors) {
  Moments moments;
  for (const uint32_t pick : picks) {
    moments.Add(groups[pick][0]);
    moments.Add(groups[pick][1]);
  }
  const Estimate outcome = moments.Mean();

  std::vector<double> shares(2 * static_cast<size_t>(factors));
  for (const uint32_t pick : picks) {
    const std::vector<double>& group = groups[pick];
    // Without centring, an outcome far from 0 would drown the estimate in noise.
    const double at_b = group[1] - outcome.mean;
    for (int factor = 0; factor < factors; ++factor) {
      const double change = group[2 + factor] - group[0];
      shares[factor] += at_b * change;
      shares[factors + factor] += change * change / 2;
    }
  }
  const double scale = static_cast<double>(picks.size()) * outcome.sd * outcome.sd;
  for (double& share : shares) share = Ratio(share, scale);
  return shares;
}

}  // namespace

std::vector<double> ElementaryEffects(const std::vector<std::vector<double>>& points,
                                      const std::vector<double>& outcomes) {
  std::vector<double> effects(points.front().size());
  for (size_t step = 1; step < points.size(); ++step) {
    const auto [before, after] = std::ranges::mismatch(points[step - 1], points[step]);
    if (after == points[step].end()) continue;
    effects[after - points[step].begin()] =
        (outcomes[step] - outcomes[step - 1]) / (*after - *before);
  }
  return effects;
}

std::vector<MorrisIndex> MorrisIndices(const Groups& effects, int factors) {
  const Bootstrapped sizes = Bootstrap(
      effects.size(), [&](const Picks& picks) { return MeanSizes(effects, picks, factors); });
  std::vector<MorrisIndex> indices;
  for (int factor = 0; factor < factors; ++factor) {
    Moments moments;
    for (const std::vector<double>& trajectory : effects) moments.Add(trajectory[factor]);
    const Estimate effect = moments.Mean();
    indices.push_back({effect.mean, sizes.values[factor], sizes.intervals[factor], effect.sd});
  }
  return indices;
}

std::vector<SobolIndex> SobolIndices(const Groups& groups, int factors) {
  const Bootstrapped shares = Bootstrap(
      groups.size(), [&](const Picks& picks) { return VarianceShares(groups, picks, factors); });
  std::vector<SobolIndex> indices;
  for (int factor = 0; factor < factors; ++factor) {
    indices.push_back({shares.values[factor], shares.intervals[factor],
                       shares.values[factors + factor], shares.intervals[factors + factor]});
  }
  return indices;
}

}  // namespace deme::stats
