// A real-valued genetic algorithm: tournaments of two, simulated binary crossover (Deb and Agrawal,
// 1995) and polynomial mutation. The best of parents and children together live on. Ranked by
// several objectives, this is NSGA-II.

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "core/math/exponential.h"
#include "core/search/pareto.h"
#include "core/search/real_search.h"

namespace deme::search {
namespace {

constexpr double kCrossoverChance = 0.9;
// Distribution indexes, plus 1. The larger they are, the closer children stay to their parents.
constexpr double kCrossoverPower = 16;
constexpr double kMutationPower = 21;
// Matings for each child, after which a point that is already there will do.
constexpr size_t kPatience = 4;

// A child's distance from its parents' middle, in halves of the gap between them. `room` is the
// distance from there to the bound, in the same unit.
double Spread(double draw, double room) {
  const double share = draw * (2 - Power(1 / room, kCrossoverPower));
  return Power(share <= 1 ? share : 1 / (2 - share), 1 / kCrossoverPower);
}

void Cross(Point& first, Point& second, Random& random) {
  for (size_t i = 0; i < first.size(); ++i) {
    const double half_gap = std::abs(first[i] - second[i]) / 2;
    if (random.Chance(0.5) || half_gap < 1e-14) continue;
    const double middle = (first[i] + second[i]) / 2;
    const double draw = random.Uniform();
    first[i] = std::max(0.0, middle - half_gap * Spread(draw, middle / half_gap));
    second[i] = std::min(1.0, middle + half_gap * Spread(draw, (1 - middle) / half_gap));
    if (random.Chance(0.5)) std::swap(first[i], second[i]);
  }
}

void Mutate(Point& point, const std::vector<double>& cells, Random& random) {
  const double chance = std::min(0.5, 1 / static_cast<double>(point.size()));
  for (size_t i = 0; i < point.size(); ++i) {
    if (!random.Chance(chance)) continue;
    const bool up = random.Chance(0.5);
    const double draw = random.Uniform();
    const double behind = Power(up ? point[i] : 1 - point[i], kMutationPower);
    const double step = 1 - Power(draw + (1 - draw) * behind, 1 / kMutationPower);
    // A whole number must move far enough to change.
    point[i] = std::clamp(point[i] + std::max(step, cells[i]) * (up ? 1 : -1), 0.0, 1.0);
  }
}

class Breeding final : public RealSearch {
 public:
  Breeding(const RealSettings& settings, std::vector<Member> members)
      : RealSearch(settings, std::move(members)) {}

 private:
  void Propose(Random& random, const PointTaker& take) override {
    // Failed members are nothing to breed from.
    const bool has_parents = !members_.empty() && members_.front().valid();
    std::ranges::for_each(has_parents ? Children(random) : Scattered(random), take);
  }

  std::vector<Point> Children(Random& random) const {
    std::vector<Point> parents;
    for (const Member& member : members_) parents.push_back(PointOf(member));
    std::set<Point> known(parents.begin(), parents.end());
    const auto winner = [&] {
      const uint32_t one = random.Below(parents.size());
      return parents[std::min(one, random.Below(parents.size()))];
    };
    std::vector<Point> children;
    for (size_t matings = 0; children.size() < real_.population; ++matings) {
      Point first = winner();
      Point second = winner();
      if (random.Chance(kCrossoverChance)) Cross(first, second, random);
      for (Point* child : {&first, &second}) {
        Mutate(*child, real_.cells, random);
        if (known.insert(*child).second || matings >= kPatience * real_.population) {
          children.push_back(*child);
        }
      }
    }
    children.resize(real_.population);
    return children;
  }

  std::vector<Point> Scattered(Random& random) const {
    std::vector<Point> points(real_.population, Point(real_.dimensions()));
    for (Point& point : points) {
      for (double& coordinate : point) coordinate = random.Uniform();
    }
    return points;
  }

  // Children come first, so that they win ties and the population can drift across a plateau.
  void Learn(const std::vector<Member>& candidates) override {
    std::vector<Member> all = candidates;
    all.insert(all.end(), members_.begin(), members_.end());
    std::vector<Objectives> scores;
    for (const Member& member : all) scores.push_back(ObjectivesOf(member));
    const std::vector<uint32_t> order = CrowdedOrder(scores);
    members_.clear();
    for (size_t i = 0; i < real_.population; ++i) members_.push_back(std::move(all[order[i]]));
  }
};

}  // namespace

std::unique_ptr<RealSearch> MakeBreeding(const RealSettings& settings,
                                         std::vector<Member> members) {
  return std::make_unique<Breeding>(settings, std::move(members));
}

}  // namespace deme::search
