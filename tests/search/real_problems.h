#pragma once

// Standard test functions, and searches of them without a cluster.

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>
#include <utility>

#include "core/search/real_search.h"

namespace deme::search {

// Gives the values to make small at a point of the unit cube; none if it fails there.
using Costs = std::function<std::vector<double>(const Point&)>;

class Bytes final : public Genotype {
 public:
  explicit Bytes(std::string bytes) : bytes_(std::move(bytes)) {}
  const std::string& genome() override { return bytes_; }

 private:
  std::string bytes_;
};

inline void Step(RealSearch& search, const Costs& costs, uint64_t seed, int64_t generation) {
  Random random({seed, 0}, 0, generation);
  std::vector<Result> results;
  for (Request& request : search.Ask(generation, random)) {
    std::vector<double> gains = costs(Unpacked(request.proposal));
    for (double& gain : gains) gain = -gain;
    if (gains.size() > 1) request.proposal += Packed(gains);
    results.push_back({request.ticket, std::make_shared<Bytes>(request.proposal),
                       gains.empty() ? kNoFitness : gains[0]});
  }
  search.Tell(std::move(results));
}

// "sphere", "ellipsoid" or "rosenbrock", from -5 to 5 in each dimension.
inline Costs Function(const std::string& name) {
  return [name](Point x) {
    for (double& coordinate : x) coordinate = 10 * coordinate - 5;
    const bool is_valley = name == "rosenbrock";
    const double growth = name == "ellipsoid" ? std::pow(1e6, 1.0 / (std::ssize(x) - 1.0)) : 1;
    double sum = 0;
    double weight = 1;
    for (size_t i = 0; i + (is_valley ? 1 : 0) < x.size(); ++i, weight *= growth) {
      sum += is_valley ? 100 * std::pow(x[i + 1] - x[i] * x[i], 2) + std::pow(1 - x[i], 2)
                       : weight * x[i] * x[i];
    }
    return std::vector{sum};
  };
}

inline RealSettings SettingsFor(RealSettings::Method method, size_t dimensions) {
  return {.method = method,
          .population = UsualPopulation(method, dimensions),
          .cells = std::vector<double>(dimensions)};
}

// Counts whole generations, and gives up at `most`.
inline int64_t EvaluationsTo(double goal, const RealSettings& settings, const Costs& costs,
                             uint64_t seed, int64_t most = 100'000) {
  const auto search = RealSearch::Create(settings);
  int64_t generations = 0;
  do {
    Step(*search, costs, seed, generations++);
  } while (!(-search->members().front().fitness <= goal) &&
           generations * settings.population < most);
  return generations * settings.population;
}

// Problems 1 to 3 of Zitzler, Deb and Thiele (2000).
inline Costs Zdt(int number) {
  return [number](const Point& x) {
    const double g = 1 + 9 * std::accumulate(x.begin() + 1, x.end(), 0.0) / (std::ssize(x) - 1.0);
    const double ratio = x[0] / g;
    const double ripple = number == 3 ? ratio * std::sin(10 * std::numbers::pi * x[0]) : 0;
    return std::vector{x[0], g * (1 - (number == 2 ? ratio * ratio : std::sqrt(ratio)) - ripple)};
  };
}

// The area between NSGA-II's front and (1.1, 1.1), after 200 generations of 100 in 30 dimensions.
inline double ZdtHypervolume(int number, uint64_t seed) {
  RealSettings settings = SettingsFor(RealSettings::Method::kNsga2, 30);
  settings.objectives = 2;
  const auto search = RealSearch::Create(settings);
  for (int generation = 0; generation < 200; ++generation)
    Step(*search, Zdt(number), seed, generation);
  double area = 0;
  double top = 1.1;
  for (const Member& member : search->Front()) {
    const std::vector<double> gains = search->ObjectivesOf(member);
    area += (1.1 + gains[0]) * std::max(0.0, top + gains[1]);
    top = std::min(top, -gains[1]);
  }
  return area;
}

}  // namespace deme::search
